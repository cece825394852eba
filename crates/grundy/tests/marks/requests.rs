use grundy::{BoardStyle, Control, FigureKind, HeapTheory, PlotRequest, Scale, Theme};
use grundy_core::period::Period;
use grundy_plot::FigureTheory;

fn svg(request: &PlotRequest) -> grundy::Result<String> {
    grundy::plot(request, &Control::new())?.svg()
}

#[test]
fn an_enum_draws_what_its_name_does() {
    let mut typed = PlotRequest::new(FigureKind::Histogram, "kayles");
    typed.options.theme = Some(Theme::Gray.into());
    typed.options.yscale = Some(Scale::Log.into());
    let mut named = PlotRequest::new(" Histogram", "kayles");
    named.options.theme = Some("greyscale".into());
    assert!(svg(&typed) != svg(&named));
    named.options.yscale = Some("log".into());
    assert!(svg(&typed).unwrap() == svg(&named).unwrap());
    assert_eq!("dots".parse(), Ok(BoardStyle::Dots));
}

#[test]
fn every_kind_has_its_own_name_and_a_section_in_the_gallery() {
    let manual = include_str!("../../../../docs/gallery.md");
    let known = FigureKind::Auto.declaration().takes;
    for &kind in FigureKind::ALL {
        assert_eq!(kind.name().parse(), Ok(kind));
        assert_eq!(format!("{kind:?}").to_lowercase(), kind.name().replace('-', ""));
        assert!(manual.contains(&format!("\n## {}\n", kind.name())), "{kind:?}");
        assert!(kind.declaration().takes.iter().all(|name| known.contains(name)), "{kind:?}");
    }
}

#[test]
fn a_refusal_names_the_field_and_the_kinds_that_take_it() {
    let mut request = PlotRequest::new(FigureKind::Wrap, "kayles");
    request.p_positions = true;
    let message = svg(&request).unwrap_err().to_string();
    assert_eq!(message, "`p_positions` is for sequence, strips and grid");
    request.p_positions = false;
    request.options.xscale = Some(Scale::Log.into());
    assert_eq!(svg(&request).unwrap_err().to_string(), "`xscale: log` has no meaning for wrap");
}

#[test]
fn an_apparent_period_starts_after_the_last_missing_heap() {
    let mut values: Vec<f64> = (0..90).map(|n| f64::from(n / 5 * 2 + n % 5 % 2 - 7)).collect();
    values[20] = f64::NAN;
    let period = Period { preperiod: 21, period: 5, saltus: 2 };
    assert_eq!(HeapTheory.apparent_period(&values), Some(period));
    // What follows this gap is less than half of the heaps.
    values[50] = f64::NAN;
    assert_eq!(HeapTheory.apparent_period(&values), None);
}

#[test]
fn values_that_agree_only_in_their_low_bits_have_no_period() {
    let values: Vec<f64> = (0..60u64).map(|n| ((n * n) << 32 | (n % 3)) as f64).collect();
    assert_eq!(HeapTheory.apparent_period(&values), None);
}
