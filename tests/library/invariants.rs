//! What must hold for any input at all. The tests and the fuzz targets both call these.

use oitin_engine::{
    Audience, Checked, Checker, ConvertOptions, Diagnostic, Format, Group, Options, Repair, Severity, Target,
};

/// A text after a check, with its findings in a list.
#[derive(Debug)]
pub struct Report {
    pub text: String,
    pub diagnostics: Vec<Diagnostic>,
    pub repairs: Vec<Repair>,
}

impl Report {
    fn of(checked: &Checked) -> Self {
        Self {
            text: checked.text().to_owned(),
            diagnostics: checked.diagnostics().collect(),
            repairs: checked.repairs().collect(),
        }
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.diagnostics.iter().filter(|finding| finding.severity == severity).count()
    }
}

pub fn validate(text: &str, options: &Options) -> Report {
    Report::of(&Checker { options: options.clone(), ..Checker::default() }.check("", text))
}

pub fn fix(text: &str, options: &Options) -> Report {
    Report::of(&Checker { options: options.clone(), fix: true, ..Checker::default() }.check("", text))
}

pub fn audience(audience: Audience) -> ConvertOptions {
    ConvertOptions { audience, ..ConvertOptions::default() }
}

pub fn convert(trip: &oitin_engine::model::Itinerary, target: Target) -> String {
    oitin_engine::convert(trip, target, &ConvertOptions::default()).unwrap().text
}

fn format_errors(report: &Report) -> usize {
    report
        .diagnostics
        .iter()
        .filter(|it| it.severity == Severity::Error && it.rule.group() == Group::Format)
        .count()
}

/// Findings point into the text and are safe to print, `parse` agrees with `validate`, and what is read survives
/// every lossless form.
pub fn reading(text: &str) {
    let report = validate(text, &Options::default());
    for finding in &report.diagnostics {
        let edits = finding.fix.iter().flat_map(|fix| &fix.edits).map(|edit| edit.span);
        for span in edits.chain(finding.related.iter().map(|label| label.span)).chain([finding.span]) {
            assert!(text.get(span.range()).is_some(), "{finding:?} points outside the text");
        }
        assert_eq!(oitin_engine::printable(&finding.message), finding.message);
    }
    let is_blocked = report
        .diagnostics
        .iter()
        .any(|it| it.severity == Severity::Error && it.rule.group() == Group::Format && it.fix.is_none());
    match oitin_engine::parse(text, &Default::default()) {
        Ok(parsed) => {
            assert!(!is_blocked, "parsed in spite of {report:?}");
            writing(&parsed.itinerary);
        }
        Err(error) => assert!(
            is_blocked && !error.diagnostics().is_empty(),
            "refused with {error:?}, but validate says {report:?}"
        ),
    }
}

/// A trip survives KDL, dense KDL and JSON, and every other target takes it.
pub fn writing(trip: &oitin_engine::model::Itinerary) {
    for target in Target::ALL {
        if matches!(target, Target::Ics | Target::TripFile) && trip.has_stand_in_day() {
            continue;
        }
        let converted = oitin_engine::convert(trip, *target, &ConvertOptions::default()).unwrap();
        assert!(!converted.text.is_empty());
        if matches!(target, Target::Kdl | Target::Dense | Target::Json) {
            let mut again = oitin_engine::parse(&converted.text, &Default::default())
                .unwrap_or_else(|error| panic!("{error:?} in\n{}", converted.text));
            // The one thing that KDL cannot hold, and that has a notice: a lone tag that would be split or trimmed.
            if again.itinerary.tags != trip.tags {
                assert_eq!(trip.tags.len(), 1);
                assert!(converted.notices[0].contains("lone tag"));
                again.itinerary.tags = trip.tags.clone();
            }
            assert_eq!(&again.itinerary, trip, "{}", converted.text);
            assert_eq!(again.repairs, []);
        }
    }
    assert!(!oitin_engine::show(trip, &audience(Audience::Team)).unwrap().text.contains('\x1b'));
}

/// Fixes converge, add no error, and give the trip that the unfixed text was read as.
pub fn fixing(text: &str) {
    let mut options = Options::default();
    // Renaming an id is a fix too, and changes the trip on purpose.
    options.levels.set("id-not-kebab", oitin_engine::Level::Allow).unwrap();
    let fixed = fix(text, &options);
    assert!(
        fixed.diagnostics.iter().all(|finding| finding.fix.is_none()),
        "no end to fixing:\n{}",
        fixed.text
    );
    if let Ok(before) = oitin_engine::parse(text, &Default::default()) {
        assert_eq!(format_errors(&fixed), 0, "{:?} in\n{}", fixed, fixed.text);
        assert_eq!(
            oitin_engine::parse(&fixed.text, &Default::default()).unwrap().itinerary,
            before.itinerary,
            "{}",
            fixed.text
        );
        assert!(fixed.count(Severity::Error) <= validate(text, &options).count(Severity::Error));
        assert_eq!(format_errors(&fix(text, &Options::default())), 0);
    }
}

/// Laying out twice is the same as once, and the trip is unchanged.
pub fn formatting(text: &str) {
    match oitin_engine::format(text) {
        Ok(formatted) => {
            assert_eq!(oitin_engine::format(&formatted).unwrap(), formatted);
            if let Some(before) = oitin_engine::parse(text, &Default::default())
                .ok()
                .filter(|parsed| parsed.repairs.is_empty() && parsed.format == Format::Kdl)
            {
                let after = oitin_engine::parse(&formatted, &Default::default()).unwrap();
                assert_eq!((after.itinerary, after.comments), (before.itinerary, before.comments));
            }
        }
        Err(error) => assert!(!error.to_string().starts_with("laying this out would change"), "{error}"),
    }
}

/// An import either says what is wrong, or gives a trip that has no `format` error.
pub fn importing(text: &str, format: Format) {
    let options = oitin_engine::ReadOptions { from: Some(format), ..Default::default() };
    match oitin_engine::parse(text, &options) {
        Ok(parsed) => writing(&parsed.itinerary),
        Err(error) => {
            assert!(!error.diagnostics().is_empty());
            assert!(error.diagnostics().iter().all(|finding| text.get(finding.span.range()).is_some()));
        }
    }
}
