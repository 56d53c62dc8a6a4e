//! Keeping references, ticket numbers and prices out of the text that every audience sees.

use oitin_core::model::Booking;
use oitin_core::sensitive::bookings::details;

/// What was taken out of shared text.
#[derive(Default)]
pub(super) struct Sifted(Vec<String>);

impl Sifted {
    /// Takes out each sentence that has such a detail.
    pub(super) fn prose(&mut self, text: &mut Option<String>) {
        let Some(whole) = text.take_if(|text| !details(text).is_empty()) else { return };
        let mut lines = Vec::new();
        for line in whole.lines() {
            let found = details(line);
            let mut kept = String::new();
            let mut start = 0;
            let ends = line.match_indices(['.', ';', '!', '?']).map(|(offset, _)| offset + 1);
            // The point of "Conf. no. 123" ends no sentence.
            let is_end = |end: &usize| {
                line[*end..].starts_with(' ') && !found.iter().any(|detail| detail.contains(end))
            };
            for end in ends.filter(is_end).chain([line.len()]) {
                if found.iter().any(|detail| detail.start < end && start < detail.end) {
                    self.0.push(line[start..end].trim().to_owned());
                } else {
                    kept += &line[start..end];
                }
                start = end;
            }
            lines.extend(Some(kept.trim().to_owned()).filter(|kept| !kept.is_empty()));
        }
        // A label may stand on the line above its value.
        let kept = lines.join("\n");
        if details(&kept).is_empty() {
            *text = Some(kept).filter(|kept| !kept.is_empty());
        } else {
            self.0.push(kept);
        }
    }

    /// Takes just the details out of a name, of which `fallback` takes the place if nothing else is left.
    pub(super) fn name(&mut self, name: &mut String, fallback: &str) {
        let found = details(name);
        if found.is_empty() {
            return;
        }
        let mut parts = Vec::new();
        let mut copied = 0;
        for mut detail in found {
            // The other words of a remark in brackets are about the detail.
            let opens = name[..detail.start]
                .rfind(['(', ')', '[', ']'])
                .filter(|at| name[*at..].starts_with(['(', '[']));
            if let Some(start) = opens {
                detail =
                    start..name[detail.end..].find([')', ']']).map_or(name.len(), |at| detail.end + at + 1);
            }
            parts.extend(name.get(copied..detail.start));
            copied = copied.max(detail.end);
        }
        parts.push(&name[copied..]);
        let words =
            parts.iter().map(|part| part.trim_matches(|c: char| c.is_whitespace() || ",;:-–#".contains(c)));
        let rest = words.filter(|part| part.contains(char::is_alphanumeric)).collect::<Vec<_>>().join(" ");
        self.0.push(std::mem::replace(name, if rest.is_empty() { fallback.to_owned() } else { rest }));
    }

    /// Adds what was taken out to the note of the booking if there is one, and else to the private note.
    pub(super) fn keep(self, booking: Option<&mut Booking>, private_note: &mut Option<String>) {
        append(booking.map_or(private_note, |booking| &mut booking.note), self.0);
    }
}

/// Adds lines to a note.
pub(super) fn append(note: &mut Option<String>, lines: impl IntoIterator<Item = String>) {
    for line in lines {
        match note {
            Some(note) => note.extend(["\n", &line]),
            None => *note = Some(line),
        }
    }
}
