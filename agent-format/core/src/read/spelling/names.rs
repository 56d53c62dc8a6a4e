//! Other spellings of enumerations, zones, currencies and URLs.

use super::Spelling;
use crate::diagnostic::wording::{listed, nearest};
use crate::model::record::Literal;
use crate::model::shape::{Choices, same_word};
use crate::model::{Currency, Url, Zone};

pub(super) fn choice(choices: &Choices, text: &str) -> Spelling {
    let allowed = listed(choices.names(), "or");
    if let Some(name) = choices.names().find(|name| same_word(name, text)) {
        return Spelling::text(name);
    }
    if let Some((name, _)) =
        choices.0.iter().find(|(_, synonyms)| synonyms.iter().any(|synonym| same_word(synonym, text)))
    {
        return Spelling::Synonym(Literal::text(*name), format!("is not one of {allowed}"));
    }
    match nearest(text, choices.names()) {
        Some(meant) => {
            Spelling::likely("is not an allowed value", meant, &format!(" Otherwise write one of {allowed}"))
        }
        None => Spelling::invalid("is not an allowed value", format!("write one of {allowed}")),
    }
}

pub(super) fn zone(text: &str, may_suggest: bool) -> Spelling {
    let name = text.replace(' ', "_");
    if let Some(zone) = Zone::ignoring_case(&name) {
        return Spelling::text(zone.as_str());
    }
    let advice = "write the IANA name of the place, such as \"America/Los_Angeles\"";
    if (2..=4).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_uppercase()) {
        return Spelling::invalid(
            "is an abbreviation, which several zones share and which ignores daylight saving",
            advice,
        );
    }
    if text.trim_start_matches(char::is_alphabetic).starts_with(['+', '-']) {
        return Spelling::invalid("is an offset, which ignores daylight saving", advice);
    }
    let searched = if may_suggest { Zone::names() } else { &[] };
    let names = || searched.iter().map(String::as_str);
    let city = |zone: &str| zone.rsplit('/').next().unwrap_or_default().to_lowercase();
    let wanted = city(&name);
    let is_close = |zone: &&str| strsim::osa_distance(&city(zone), &wanted) <= 2;
    match names().find(|zone| city(zone) == wanted).or_else(|| nearest(&name, names()).filter(is_close)) {
        Some(meant) => Spelling::likely("is not an IANA time zone", meant, ""),
        None => Spelling::invalid(
            "is not an IANA time zone",
            format!("{advice}; a zone is named after its largest city"),
        ),
    }
}

/// A code in any case, or a sign or word that names one currency only.
pub(super) fn currency_named(text: &str) -> Option<Currency> {
    let upper = text.to_uppercase();
    let code = match upper.as_str() {
        "€" | "EURO" | "EUROS" => "EUR",
        "US$" => "USD",
        "YEN" | "円" => "JPY",
        "RMB" => "CNY",
        code => code,
    };
    code.parse().ok()
}

pub(super) fn currency(text: &str) -> Option<Spelling> {
    match currency_named(text) {
        Some(currency) if text.eq_ignore_ascii_case(currency.as_str()) => {
            Some(Spelling::text(currency.as_str()))
        }
        Some(currency) => {
            Some(Spelling::Synonym(Literal::text(currency.as_str()), "is not an ISO 4217 code".to_owned()))
        }
        None => matches!(text, "$" | "£" | "¥").then(|| {
            Spelling::invalid(
                "is the sign of several currencies",
                "write the ISO 4217 code, such as \"USD\", \"GBP\" or \"JPY\"",
            )
        }),
    }
}

pub(super) fn url(text: &str) -> Option<Spelling> {
    let is_url = |text: &str| text.parse::<Url>().is_ok();
    let in_brackets = text.strip_prefix('<').and_then(|text| text.strip_suffix('>'));
    let markdown = text
        .strip_prefix('[')
        .and_then(|text| text.strip_suffix(')')?.split_once("]("))
        .filter(|(label, url)| label == url);
    if let Some(url) =
        [Some(text), in_brackets, markdown.map(|(_, url)| url)].into_iter().flatten().find(|url| is_url(url))
    {
        return Some(Spelling::text(url));
    }
    if is_url(&text.replace(' ', "%20")) {
        return Some(Spelling::invalid("has a space in it", "write each space as %20"));
    }
    let with_scheme = format!("https://{text}");
    (text.contains('.') && !text.starts_with(['/', '.']) && is_url(&with_scheme))
        .then(|| Spelling::likely("has no scheme", &with_scheme, ""))
}

pub(super) fn boolean(text: &str) -> Option<Spelling> {
    let is = |words: [&str; 2]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
    (is(["true", "yes"]) || is(["false", "no"]))
        .then(|| Spelling::Respelt(Literal::Bool(is(["true", "yes"]))))
}
