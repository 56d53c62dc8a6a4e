use crate::diagnostic::{Diagnostic, Findings, rule};
use crate::model::Key;
use crate::model::record::visit_texts;
use crate::rules::Context;
use crate::sensitive::secrets::secrets;

rule! {
    /// A card or passport number in text.
    ///
    /// A card number has 13 to 19 digits, the prefix of a card network and a valid check digit. A passport
    /// number is six to nine letters and digits soon after the word "passport". Itineraries get shared,
    /// committed and pasted into chats. Booking references and phone numbers are not looked at.
    ///
    /// Bad:
    /// ```kdl
    /// stop hotel "Pestana Vintage" "Sleep" note="Paid with 4111 1111 1111 1111."
    /// ```
    /// Good:
    /// ```kdl
    /// stop hotel "Pestana Vintage" "Sleep" note="Paid with the Visa that ends in 1111."
    /// ```
    RULE = "secret-in-text", Policy, Warning
}

pub(crate) fn check(context: &Context<'_>, findings: &mut Findings) {
    visit_texts(context.timeline.trip, &mut |record, field, text| {
        if !matches!(field.key, Key::Ref | Key::Uid | Key::Phone | Key::Number)
            && let Some((kind, _)) = secrets(text).first()
        {
            let finding = Diagnostic::new(
                &RULE,
                record.locate(field.key),
                format!("`{}` seems to hold a {kind} number", field.name),
            );
            findings.push(finding.help("remove it, or keep only its last four characters"));
        }
    });
}
