//! Showing enough of a reference, a phone number or an email address to recognise it, and too little to use it.

use oitin_core::sensitive::contacts::PHONE_DIGITS;

pub(super) const WITHHELD: &str = "[withheld]";

/// `K7Q2**`. Only a six-character reference is known to keep four, so any other keeps less.
pub(super) fn reference(text: &str) -> String {
    let length = text.chars().count();
    let kept = if length == 6 { 4 } else { (length / 3).min(4) };
    text.chars().enumerate().map(|(index, c)| if index < kept { c } else { '*' }).collect()
}

/// `r****@studio.example` or `+1 6** *** **42`.
pub(super) fn contact(text: &str) -> String {
    if let Some((name, domain)) = text.split_once('@') {
        return format!("{}****@{domain}", name.chars().take(1).collect::<String>());
    }
    let count = text.chars().filter(|c| c.is_numeric()).count();
    let mut seen = 0;
    let mask = |c: char| {
        seen += usize::from(c.is_numeric());
        let is_kept = count >= PHONE_DIGITS && (seen <= 2 || seen + 2 > count);
        if c.is_alphabetic() || (c.is_numeric() && !is_kept) { '*' } else { c }
    };
    text.chars().map(mask).collect()
}
