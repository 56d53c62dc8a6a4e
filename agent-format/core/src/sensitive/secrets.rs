//! Card and passport numbers in text.

use std::ops::Range;

/// Each card and passport number in `text`, with the word for its kind.
pub fn secrets(text: &str) -> Vec<(&'static str, Range<usize>)> {
    if text.bytes().filter(u8::is_ascii_digit).count() < 5 {
        return Vec::new();
    }
    cards(text)
        .map(|range| ("card", range))
        .chain(numbers_after(text, &["passport"], is_passport_number).map(|range| ("passport", range)))
        .collect()
}

/// The runs of letters and digits.
fn words(text: &str) -> Vec<Range<usize>> {
    let mut words: Vec<Range<usize>> = Vec::new();
    for (offset, _) in text.bytes().enumerate().filter(|(_, byte)| byte.is_ascii_alphanumeric()) {
        match words.last_mut() {
            Some(word) if word.end == offset => word.end += 1,
            _ => words.push(offset..offset + 1),
        }
    }
    words
}

fn cards(text: &str) -> impl Iterator<Item = Range<usize>> {
    let words = words(text);
    (0..words.len()).filter_map(move |first| {
        let mut digits = String::new();
        let mut end = words[first].start;
        for word in words[first..].iter().take(5) {
            let is_group = word.len() >= 3 && text[word.clone()].bytes().all(|byte| byte.is_ascii_digit());
            if !is_group
                || !matches!(&text[end..word.start], "" | " " | "-")
                || text[..words[first].start].ends_with('+')
            {
                return None;
            }
            digits.push_str(&text[word.clone()]);
            end = word.end;
            if is_card_number(&digits) {
                return Some(words[first].start..end);
            }
        }
        None
    })
}

fn is_card_number(digits: &str) -> bool {
    let luhn = digits.bytes().rev().enumerate().map(|(index, digit)| {
        let value = usize::from(digit - b'0') << (index % 2);
        value / 10 + value % 10
    });
    // Airline tickets have 13 digits too, and only old Visa cards share that length.
    let has_prefix =
        digits.starts_with('4') || (digits.len() > 13 && digits.starts_with(['2', '3', '5', '6']));
    (13..=19).contains(&digits.len()) && has_prefix && luhn.sum::<usize>() % 10 == 0
}

fn is_passport_number(word: &str) -> bool {
    (6..=9).contains(&word.len()) && word.bytes().filter(u8::is_ascii_digit).count() >= 5
}

/// The words that `is_number` takes, within four words after one of `keywords`.
pub fn numbers_after(
    text: &str,
    keywords: &[&str],
    is_number: fn(&str) -> bool,
) -> impl Iterator<Item = Range<usize>> {
    let words = words(text);
    (0..words.len()).filter_map(move |index| {
        let is_keyword = |word: &Range<usize>| {
            keywords.iter().any(|keyword| text[word.clone()].eq_ignore_ascii_case(keyword))
        };
        let word = words[index].clone();
        (is_number(&text[word.clone()]) && words[index.saturating_sub(4)..index].iter().any(is_keyword))
            .then_some(word)
    })
}
