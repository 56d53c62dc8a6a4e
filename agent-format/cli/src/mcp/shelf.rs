//! The versions of trips and the exports that the server keeps, in memory and within bounds.

use std::collections::VecDeque;
use std::sync::Arc;

use oitin_core::model::digest;

const MOST_KEPT: usize = 200;
const MOST_BYTES: usize = 128 << 20;

/// One version of a trip.
#[derive(Clone, Default)]
pub struct Version {
    pub text: Arc<str>,
    /// The trip's title, by which a text that is sent again is known as its next version.
    pub title: Option<String>,
    /// The text of the request that it is held to, if that came apart from it.
    pub request: Option<String>,
    /// The earlier texts whose facts still count, the first version's last.
    pub earlier: Vec<Arc<str>>,
}

#[derive(Clone)]
pub enum Kept {
    Trip(Version),
    Export { bytes: Arc<[u8]>, media_type: &'static str },
}

impl Kept {
    fn parts(&self) -> Vec<&[u8]> {
        match self {
            Self::Trip(it) => {
                let texts = [&it.text].into_iter().chain(&it.earlier).map(|text| text.as_bytes());
                texts.chain(it.request.as_ref().map(String::as_bytes)).collect()
            }
            Self::Export { bytes, .. } => vec![bytes],
        }
    }

    fn size(&self) -> usize {
        self.parts().iter().map(|part| part.len()).sum()
    }
}

/// What was used longest ago comes first, and is the first to go.
#[derive(Default)]
pub struct Shelf(VecDeque<(String, Kept)>);

impl Shelf {
    /// Gives its handle. That is a digest, so one from an earlier run of the server never means another trip.
    pub fn keep(&mut self, kept: Kept) -> String {
        let sum = kept.parts().into_iter().fold(0, |sum: u64, part| sum.rotate_left(7) ^ digest(part));
        let handle = format!("t{:010x}", (sum ^ sum >> 40) & 0xff_ffff_ffff);
        self.0.retain(|(known, _)| *known != handle);
        self.0.push_back((handle.clone(), kept));
        while self.0.len() > MOST_KEPT
            || (self.0.len() > 1 && self.0.iter().map(|it| it.1.size()).sum::<usize>() > MOST_BYTES)
        {
            self.0.pop_front();
        }
        handle
    }

    pub fn get(&mut self, handle: &str) -> Option<Kept> {
        let entry = self.0.remove(self.0.iter().position(|(known, _)| known == handle)?)?;
        self.0.push_back(entry.clone());
        Some(entry.1)
    }

    /// The version with this handle, or else how to go on without it.
    pub fn trip(&mut self, handle: &str) -> Result<Version, String> {
        if let Some(Kept::Trip(version)) = self.get(handle) {
            return Ok(version);
        }
        let newest = self.versions().next().map(|(handle, it)| {
            format!(" The one that was used last is {handle}, {:?}.", it.title.as_deref().unwrap_or_default())
        });
        Err(format!(
            "No trip has this handle. The server keeps its last {MOST_KEPT} versions, and none after a restart. Send the \
             newest text that you have to `check`, and make the later changes again.{}",
            newest.unwrap_or_default()
        ))
    }

    pub fn newest_with_title(&self, title: &str) -> Option<Version> {
        self.versions().find(|(_, it)| it.title.as_deref() == Some(title)).map(|(_, it)| it.clone())
    }

    fn versions(&self) -> impl Iterator<Item = (&str, &Version)> {
        let all = self.0.iter().rev();
        all.filter_map(
            |(handle, kept)| if let Kept::Trip(it) = kept { Some((handle.as_str(), it)) } else { None },
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn trip(text: &str) -> Kept {
        Kept::Trip(Version { text: text.into(), ..Version::default() })
    }

    #[test]
    fn what_was_used_longest_ago_is_forgotten_first() {
        let mut shelf = Shelf::default();
        let [used, idle] = ["used", "idle"].map(|text| shelf.keep(trip(text)));
        for number in 1..MOST_KEPT {
            assert!(shelf.trip(&used).is_ok());
            shelf.keep(trip(&number.to_string()));
        }
        assert!(shelf.trip(&idle).is_err_and(|why| why.contains("Send the newest text")));
        assert_eq!(&*shelf.trip(&used).unwrap().text, "used");
    }
}
