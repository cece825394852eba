//! Cells kept in as few bytes as their batch allows.

/// One batch of one column: a base and offsets from it, of which the largest possible is a null.
pub enum PackedCells {
    /// Counts up from this number.
    Run(i64),
    Bytes(i64, Vec<u8>),
    Shorts(i64, Vec<u16>),
    Words(i64, Vec<u32>),
    Longs(i64, Vec<u64>),
    Floats(Vec<f64>),
}

impl PackedCells {
    /// Packs cells of which the `valid` ones lie from `lo` to `hi`.
    pub fn offsets(cells: &[i64], valid: Option<&[bool]>, lo: i64, hi: i64) -> Self {
        macro_rules! narrow {
            ($variant:ident, $width:ty) => {{
                let mut offsets: Vec<$width> =
                    cells.iter().map(|cell| cell.wrapping_sub(lo) as $width).collect();
                let nulls =
                    offsets.iter_mut().zip(valid.into_iter().flatten()).filter(|(_, ok)| !**ok);
                nulls.for_each(|(offset, _)| *offset = <$width>::MAX);
                Self::$variant(lo, offsets)
            }};
        }
        match if lo <= hi { hi.abs_diff(lo) } else { 0 } {
            0..0xff => narrow!(Bytes, u8),
            0xff..0xffff => narrow!(Shorts, u16),
            0xffff..0xffff_ffff => narrow!(Words, u32),
            _ => narrow!(Longs, u64),
        }
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::Run(_) => 0,
                Self::Bytes(_, cells) => size_of_val(&cells[..]),
                Self::Shorts(_, cells) => size_of_val(&cells[..]),
                Self::Words(_, cells) => size_of_val(&cells[..]),
                Self::Longs(_, cells) => size_of_val(&cells[..]),
                Self::Floats(cells) => size_of_val(&cells[..]),
            }
    }

    /// Fills `out` with the cells from `start` on, less `origin`, and NaN for a null.
    pub fn unpack(&self, start: usize, origin: i64, out: &mut [f64]) {
        macro_rules! widen {
            ($base:expr, $cells:expr, $null:expr) => {{
                let base = $base.wrapping_sub(origin) as f64;
                for (out, &cell) in out.iter_mut().zip(&$cells[start..]) {
                    *out = if cell == $null { f64::NAN } else { base + f64::from(cell) };
                }
            }};
        }
        match self {
            Self::Run(first) => {
                let base = (first - origin + start as i64) as f64;
                let steps = 0..out.len() as i32;
                out.iter_mut().zip(steps).for_each(|(out, i)| *out = base + f64::from(i));
            }
            Self::Bytes(base, cells) => widen!(base, cells, u8::MAX),
            Self::Shorts(base, cells) => widen!(base, cells, u16::MAX),
            Self::Words(base, cells) => widen!(base, cells, u32::MAX),
            Self::Longs(base, cells) => {
                for (out, &cell) in out.iter_mut().zip(&cells[start..]) {
                    let value = base.wrapping_add_unsigned(cell).wrapping_sub(origin);
                    *out = if cell == u64::MAX { f64::NAN } else { value as f64 };
                }
            }
            Self::Floats(cells) => out.copy_from_slice(&cells[start..][..out.len()]),
        }
    }
}
