use grundy_plot::{FigureKind, Size};
use resvg::usvg::roxmltree;

use crate::layout::samples;
use crate::support::*;

fn contains(bytes: &[u8], text: &str) -> bool {
    bytes.windows(text.len()).any(|window| window == text.as_bytes())
}

#[test]
fn the_same_input_gives_the_same_bytes() {
    for (kind, table) in samples() {
        let bytes = || {
            let drawing = attempt(kind, &table, &with(|o| o.dpi = 100)).unwrap();
            (drawing.svg().unwrap(), drawing.pdf().unwrap(), drawing.png().unwrap())
        };
        let first = bytes();
        assert!((0..3).all(|_| bytes() == first), "{kind:?}");
    }
}

#[test]
fn a_pdfs_table_finds_each_of_its_objects() {
    for (kind, table) in samples() {
        let pdf = attempt(kind, &table, &with(|o| o.dpi = 100)).unwrap().pdf().unwrap();
        let start = pdf.windows(6).rposition(|window| window == b"\nxref\n").unwrap() + 1;
        let tail = std::str::from_utf8(&pdf[start..]).unwrap();
        assert!(tail.ends_with(&format!("startxref\n{start}\n%%EOF")), "{kind:?}");
        let places = tail.lines().filter_map(|line| line.strip_suffix(" 00000 n"));
        let places: Vec<usize> = places.map(|place| place.parse().unwrap()).collect();
        for (index, &place) in places.iter().enumerate() {
            assert!(pdf[place..].starts_with(format!("{} 0 obj\n", index + 1).as_bytes()));
        }
        assert!(places.len() > 5 && tail.contains(&format!("/Size {}\n", places.len() + 1)));
    }
}

#[test]
fn a_title_stays_text_in_an_svg_that_needs_no_font() {
    let title = "<b>&_%$ \"]]>";
    let drawing =
        attempt(FigureKind::Sequence, &kayles(20), &with(|o| o.given.title = Some(title.into())));
    let svg = drawing.unwrap().svg().unwrap();
    let document = roxmltree::Document::parse(&svg).unwrap();
    let texts = || document.descendants().filter(|node| node.has_tag_name("text"));
    let ours = texts().find(|node| node.attribute("class") == Some("title")).unwrap();
    assert_eq!(ours.text(), Some(title));
    // What shows is outlines, one for each character.
    assert!(texts().all(|node| node.attribute("fill-opacity") == Some("0")));
    assert_eq!(ours.prev_sibling_element().unwrap().children().count(), title.len());
}

#[test]
fn a_pdf_has_its_size_and_embeds_its_font() {
    let settings = with(|o| o.size = Size::parse("4x3in").unwrap());
    let pdf = attempt(FigureKind::Sequence, &kayles(20), &settings).unwrap().pdf().unwrap();
    for part in
        ["%PDF-1.5", "/MediaBox [0 0 288 216]", "/FontFile2", "DejaVuSansCondensed", "/ToUnicode"]
    {
        assert!(contains(&pdf, part), "{part}");
    }
}

#[test]
fn a_png_has_its_resolution_its_text_and_the_very_pixels_of_a_dense_layer() {
    let settings = with(|o| (o.size, o.dpi) = (Size::parse("4x3in").unwrap(), 200));
    let values: Vec<i64> = (0..40_000).map(|n| 1 + (n * n + n / 7) % 11).collect();
    let drawing = attempt(FigureKind::Wrap, &sequence(&values), &settings).unwrap();
    let bytes = drawing.png().unwrap();
    let mut reader = png::Decoder::new(&bytes[..]).read_info().unwrap();
    assert_eq!(reader.info().size(), (800, 600));
    assert_eq!(reader.info().pixel_dims.unwrap().xppu, 7874);
    let mut page = vec![0; reader.output_buffer_size()];
    reader.next_frame(&mut page).unwrap();
    let pixel = |x: usize, y: usize| &page[3 * (800 * y + x)..][..3];
    let whole = |points: f64| (points / drawing.pixel()).round() as usize;

    let image = drawing.image();
    for (x, y) in (2..image.columns - 2).flat_map(|x| (2..image.rows - 2).map(move |y| (x, y))) {
        let drawn = pixel(whole(image.rect.left) + x, whole(image.rect.top) + y);
        assert_eq!(drawn, &image.pixels[y * image.columns + x][..3]);
    }
    for text in drawing.texts("") {
        let rect = text.bounds();
        let mut places = (whole(rect.left)..whole(rect.right))
            .flat_map(|x| (whole(rect.top)..whole(rect.bottom)).map(move |y| (x, y)));
        assert!(places.any(|(x, y)| pixel(x, y)[0] < 80), "'{}' is not drawn", text.text);
    }
}
