//! Puts the objects of a PDF in one order, so that the same figure has the same bytes.
//!
//! svg2pdf lists fonts and images in the order of a hash map. This reads the plain layout that it
//! writes, and no other: one cross-reference table, and a dictionary entry a line.

use std::str::from_utf8;

/// The same document, with its references sorted by name and its objects numbered as they are
/// reached from the trailer. None if the layout is another.
pub fn ordered(pdf: &[u8]) -> Option<Vec<u8>> {
    let end = pdf.windows(9).rposition(|window| window == b"startxref")?;
    let table: usize = from_utf8(&pdf[end..]).ok()?.lines().nth(1)?.parse().ok()?;
    let (entries, trailer) = from_utf8(pdf.get(table..end)?).ok()?.split_once("trailer\n")?;
    let starts = entries.lines().skip(2).map(|entry| entry.get(..10)?.parse().ok());
    let starts: Vec<usize> = starts.collect::<Option<_>>()?;
    let mut ends = starts.clone();
    ends.sort_unstable();
    ends.push(table);

    let mut numbers = Renumbering { new: vec![0; starts.len()], old: Vec::new() };
    let trailer = numbers.rewrite(trailer)?;
    let mut out = pdf.get(..*ends.iter().find(|&&start| start > 0)?)?.to_vec();
    let (mut entries, mut written) = (String::from("0000000000 65535 f\r\n"), 0);
    while let Some(&old) = numbers.old.get(written) {
        let start = starts[old];
        let object = pdf.get(start..*ends.get(ends.partition_point(|&end| end <= start))?)?;
        let stream = object.windows(8).position(|window| window == b"\nstream\n");
        let (head, stream) = object.split_at(stream.unwrap_or(object.len()));
        let head = numbers.rewrite(from_utf8(head).ok()?.split_once('\n')?.1)?;
        written += 1;
        entries += &format!("{:010} 00000 n\r\n", out.len());
        out.extend(format!("{written} 0 obj\n{head}").bytes());
        out.extend(stream);
    }
    let (size, table) = (written + 1, out.len());
    let trailer = trailer.replace(&format!("/Size {}", starts.len()), &format!("/Size {size}"));
    out.extend(
        format!("xref\n0 {size}\n{entries}trailer\n{trailer}startxref\n{table}\n%%EOF").bytes(),
    );
    Some(out)
}

struct Renumbering {
    /// For each old number, or 0 until its object is reached.
    new: Vec<usize>,
    /// In the order that they were reached.
    old: Vec<usize>,
}

impl Renumbering {
    /// `text` with each run of named references sorted, and every reference renumbered.
    fn rewrite(&mut self, text: &str) -> Option<String> {
        let is_reference = |line: &str| line.trim_start().starts_with('/') && line.contains(" 0 R");
        let mut lines: Vec<&str> = text.split('\n').collect();
        for run in lines.chunk_by_mut(|a, b| is_reference(a) && is_reference(b)) {
            run.sort_unstable();
        }
        let mut out = String::new();
        for piece in lines.join("\n").split_inclusive(" 0 R") {
            let Some(before) = piece.strip_suffix(" 0 R") else {
                out += piece;
                continue;
            };
            let kept = before.trim_end_matches(|c: char| c.is_ascii_digit());
            let old: usize = before[kept.len()..].parse().ok()?;
            let new = self.new.get_mut(old)?;
            if *new == 0 {
                self.old.push(old);
                *new = self.old.len();
            }
            out += &format!("{kept}{new} 0 R");
        }
        Some(out)
    }
}
