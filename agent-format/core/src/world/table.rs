//! Tables of tab-separated lines, sorted by their first field.

/// The rest of each line whose first field is `key`.
pub(super) fn rows(table: &'static str, key: &str) -> impl Iterator<Item = &'static str> {
    let bytes = table.as_bytes();
    let mut low = 0;
    let mut high = bytes.len();
    while low < high {
        let middle = low.midpoint(high);
        let start = memchr::memrchr(b'\n', &bytes[low..middle]).map_or(low, |offset| low + offset + 1);
        let first_field = bytes[start..].iter().take_while(|byte| **byte != b'\t');
        if first_field.lt(key.as_bytes()) {
            low = memchr::memchr(b'\n', &bytes[middle..]).map_or(bytes.len(), |offset| middle + offset + 1);
        } else {
            high = start;
        }
    }
    table
        .get(low..)
        .unwrap_or_default()
        .lines()
        .map_while(move |line| line.strip_prefix(key)?.strip_prefix('\t'))
}

#[cfg(test)]
mod tests {
    #[test]
    fn finds_the_first_the_last_and_repeated_keys() {
        let rows = |key| super::rows("a\t1\nb\té\nb\t3\nba\t4\nd\t5\n", key).collect::<Vec<_>>();
        assert_eq!(rows("a"), ["1"]);
        assert_eq!(rows("b"), ["é", "3"]);
        assert_eq!(rows("d"), ["5"]);
        assert_eq!(["", "c", "e"].map(|key| rows(key).len()), [0; 3]);
    }
}
