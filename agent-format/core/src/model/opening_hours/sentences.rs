//! Splitting opening hours into their rules, each spelt so that the crate reads it as opening_hours.js does.
//!
//! Left to itself, the crate starts a rule at the comma of `Tu, Fr 10:00-18:00`, reads `PH Mo-Fr` as `PH,Mo-Fr`, and
//! refuses `Dec 24,25` and `Sa,PH,Su`.

use opening_hours_syntax::rules::RuleOperator;

use super::tokens::{Kind, Token, tokens};

/// The text of one rule.
pub(super) struct Sentence {
    pub(super) operator: RuleOperator,
    tokens: Vec<Token>,
}

pub(super) struct Sentences {
    pub(super) all: Vec<Sentence>,
    /// Whether only spaces and letter case differ from the standard spelling.
    pub(super) is_standard: bool,
}

pub(super) fn read(text: &str) -> Option<Sentences> {
    let tokens = tokens(text)?;
    let mut is_standard = tokens.iter().all(|token| !token.is_respelt);
    let mut all = Vec::new();
    let mut current = Sentence { operator: RuleOperator::Normal, tokens: Vec::new() };
    for (index, token) in tokens.iter().enumerate() {
        let last = current.tokens.last();
        let has_modifier = last.is_some_and(|last| last.kind == Kind::Modifier);
        let has_times = last.is_some_and(|last| last.kind == Kind::Time || last.is(")") || last.is("+"))
            && current.tokens.iter().any(|it| it.kind == Kind::Time);
        let is_always = last.is_some_and(|last| last.is("7")) && current.tokens.iter().any(|it| it.is("/"));
        let goes_on_with_a_time = tokens.get(index + 1).is_some_and(|it| it.kind == Kind::Time || it.is("("));
        let separator = match token.text.as_str() {
            ";" => Some(RuleOperator::Normal),
            "||" => Some(RuleOperator::Fallback),
            "," if has_modifier || is_always || (has_times && !goes_on_with_a_time) => {
                Some(RuleOperator::Additional)
            }
            _ => None,
        };
        match separator {
            Some(operator) => {
                all.push(std::mem::replace(&mut current, Sentence { operator, tokens: Vec::new() }))
            }
            None => current.tokens.push(token.clone()),
        }
    }
    all.push(current);
    is_standard &= all.iter().all(|sentence| !sentence.tokens.is_empty());
    all.retain(|sentence| !sentence.tokens.is_empty());
    (!all.is_empty()).then_some(Sentences { all, is_standard })
}

/// The whole value, in the standard spelling.
pub(super) fn joined(sentences: &[Sentence]) -> String {
    let mut text = String::new();
    for sentence in sentences {
        text += match sentence.operator {
            _ if text.is_empty() => "",
            RuleOperator::Normal => "; ",
            RuleOperator::Additional => ", ",
            RuleOperator::Fallback => " || ",
        };
        text += &spelt(&sentence.tokens);
    }
    text
}

impl Sentence {
    /// Whether it is for holidays that fall on some weekdays, as in `PH Mo-Fr`.
    pub(super) fn needs_holiday_and_weekday(&self) -> bool {
        self.tokens
            .windows(2)
            .any(|pair| pair[0].is_day() && pair[1].is_day() && pair[0].kind != pair[1].kind)
    }

    /// Whether words say when it applies, as in `"in summer": 10:00-20:00`.
    pub(super) fn has_dates_in_words(&self) -> bool {
        matches!(&self.tokens[..], [comment, colon, ..] if comment.kind == Kind::Modifier && colon.is(":"))
    }

    pub(super) fn text_for_the_crate(&self) -> String {
        let mut tokens: Vec<Token> = Vec::new();
        let mut month = None;
        for token in &self.tokens {
            let follows_comma = tokens.last().is_some_and(|last| last.is(","));
            match token.kind {
                Kind::Month => month = Some(token),
                Kind::Number if follows_comma && token.text.len() <= 2 => tokens.extend(month.cloned()),
                Kind::Weekday | Kind::Holiday | Kind::Word => month = None,
                _ => {}
            }
            tokens.push(token.clone());
        }
        // The crate takes a holiday only at either end of a list of days.
        for index in 2..tokens.len() {
            let is_in_a_list = tokens[index].kind == Kind::Holiday
                && tokens[index - 1].is(",")
                && tokens.get(index + 1).is_some_and(|next| next.is(","));
            if let Some(first) =
                tokens.iter().position(Token::is_day).filter(|first| is_in_a_list && *first < index)
            {
                tokens.swap(index - 1, index);
                tokens[first..=index].rotate_right(2);
            }
        }
        spelt(&tokens)
    }
}

fn spelt(tokens: &[Token]) -> String {
    let mut text = String::new();
    for (index, token) in tokens.iter().enumerate() {
        let previous = tokens[..index].last();
        let follows_a_value = previous.is_some_and(|it| it.kind != Kind::Mark || "]):".contains(&it.text));
        let begins_a_value = token.kind != Kind::Mark || token.is("(");
        let begins_day_offset = tokens.get(index + 2).is_some_and(|it| it.is("day") || it.is("days"));
        let begins_modifier = previous.is_some() && token.kind == Kind::Modifier;
        if (follows_a_value && (begins_a_value || begins_day_offset)) || begins_modifier {
            text.push(' ');
        }
        text += &token.text;
    }
    text
}
