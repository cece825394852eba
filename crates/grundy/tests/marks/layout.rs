use grundy_core::table::Frame;
use grundy_plot::{FigureKind, Palette, Size};

use crate::support::*;

pub fn samples() -> Vec<(FigureKind, Frame)> {
    let triples = || (0..256).map(|i| [i / 16, i % 16, (i / 16) ^ (i % 16)]);
    let heaps = |count: usize| {
        table((0..count).map(|i| ints(&format!("h{}", i + 1), triples().map(|h| h[i]))))
    };
    let periods = sweep(24, |a, b| if a == 2 * b { NULL } else { a * a * b });
    vec![
        (FigureKind::Sequence, kayles(120)),
        (FigureKind::Sequence, sequence(&values_of("sub:squares", 12_000))),
        (FigureKind::Wrap, kayles(96)),
        (FigureKind::Periodicity, kayles(400)),
        (FigureKind::Histogram, kayles(400)),
        (FigureKind::Strips, kayles(400)),
        (FigureKind::Heatmap, periods.clone()),
        (FigureKind::Growth, periods),
        (FigureKind::Grid, heaps(2)),
        (FigureKind::Grid, heaps(3)),
    ]
}

#[test]
fn no_text_is_clipped_or_overlaps_at_any_size() {
    let long = "A title that is far too long for one line of a narrow figure, and so must wrap";
    for (kind, table) in samples() {
        for size in ["one-column", "two-column", "85x70mm", "200x60mm", "70x120mm"] {
            for title in [None, Some(long.to_owned())] {
                let size = Size::parse(size).unwrap();
                let settings = with(|o| {
                    (o.size, o.given.ylabel, o.given.title) = (size, title.clone(), title)
                });
                let drawing = attempt(kind, &table, &settings).unwrap();
                assert_tidy(&drawing, &format!("{kind:?} at {size:?}"));
                assert_eq!(drawing.width, size.width);
                assert!(size.height.is_none_or(|height| height == drawing.height));
            }
        }
    }
}

#[test]
fn text_keeps_its_size_in_points() {
    for size in ["one-column", "two-column"] {
        let settings = with(|o| (o.size, o.font_size) = (Size::parse(size).unwrap(), 11.0));
        let drawing = attempt(FigureKind::Sequence, &kayles(50), &settings).unwrap();
        assert_eq!(drawing.texts("x-label")[0].size, 11.0);
    }
}

#[test]
fn labels_can_be_set_or_left_out() {
    let settings = with(|o| {
        (o.given.title, o.given.xlabel, o.given.ylabel) =
            (Some("".into()), Some("n".into()), Some("".into()))
    });
    let drawing = attempt(FigureKind::Sequence, &kayles(50), &settings).unwrap();
    assert!(drawing.words("title").is_empty() && drawing.words("y-label").is_empty());
    assert_eq!(drawing.words("x-label"), ["n"]);
}

#[test]
fn whole_axes_have_whole_ticks() {
    let drawing = draw(FigureKind::Sequence, &sequence(&[0, 1, 0]));
    assert_eq!(
        (drawing.words("x-tick"), drawing.words("y-tick")),
        (vec!["0", "1", "2"], vec!["0", "1"])
    );
}

#[test]
fn the_grey_theme_has_no_colour() {
    for (kind, table) in samples() {
        let drawing = attempt(kind, &table, &with(|o| o.palette = &Palette::GREY)).unwrap();
        let grey = |[r, g, b]: [u8; 3]| r == g && g == b;
        assert!(drawing.marks.iter().all(|mark| grey(mark.colour)), "{kind:?}");
    }
}

#[test]
fn sizes_are_read_as_people_type_them() {
    let inches = |typed| {
        Size::parse(typed).map(|size| {
            [Some(size.width), size.height].map(|side| side.map(|s| (s / 0.72).round()))
        })
    };
    for typed in
        ["3x2in", "3in x 2in", "3,2in", "76.2x50.8mm", "7,62 × 5,08 CM", "216x144pt", "3\"x2\""]
    {
        assert_eq!(inches(typed), Ok([Some(300.0), Some(200.0)]), "{typed}");
    }
    assert_eq!(inches("One_Column"), inches("85mm"));
    assert!(["20mm", "1200mm", "120cm", "1200x20mm"].into_iter().all(|size| inches(size).is_ok()));
    assert_eq!(inches("2-column"), inches("175 mm"));
    for (typed, cause) in [
        ("85x60", "no unit"),
        ("0x0mm", "outside"),
        ("nanxinfmm", "not understood"),
        ("1e9in", "outside"),
        ("9x9x9cm", "two sides"),
    ] {
        assert!(inches(typed).unwrap_err().to_string().contains(cause), "{typed}");
    }
}
