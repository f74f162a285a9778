//! SHA-256 sums by file name, in the format of `sha256sum`: those that a release publishes, and those on record.

use std::collections::BTreeMap;
use std::fmt;

use sha2::{Digest, Sha256};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Checksums(BTreeMap<String, String>);

impl Checksums {
    /// Reads lines of `SUM  NAME`, and comments. The error is the number of a line that is neither, or that gives a
    /// name a second sum.
    pub fn parse(text: &str) -> Result<Self, usize> {
        let mut all = Self::default();
        for (line, number) in text.lines().zip(1..) {
            let line = line.split('#').next().unwrap_or_default();
            let is_sound = match Self::entry(line) {
                Some((name, sum)) => all.add(name, &sum),
                None => line.trim().is_empty(),
            };
            if !is_sound {
                return Err(number);
            }
        }
        Ok(all)
    }

    /// The sum that a release's list of checksums gives the file `name`. `None` if it gives none, or two that differ.
    pub fn published(list: &[u8], name: &str) -> Option<String> {
        let list = String::from_utf8_lossy(list);
        let entries = list.lines().filter_map(Self::entry);
        let mut sums = entries.filter_map(|(listed, sum)| (listed == name).then_some(sum));
        let first = sums.next()?;
        sums.all(|other| other == first).then_some(first)
    }

    /// Whether a download has the checksum `sum`.
    pub fn verify(download: &[u8], sum: &str) -> bool {
        hex::encode(Sha256::digest(download)) == sum
    }

    /// The name and sum on a line. `sha256sum` puts `*` before the name of a binary file.
    fn entry(line: &str) -> Option<(&str, String)> {
        let [sum, name] = Vec::from_iter(line.split_whitespace())[..] else {
            return None;
        };
        let is_sum = sum.len() == 64 && sum.bytes().all(|digit| digit.is_ascii_hexdigit());
        is_sum.then(|| (name.trim_start_matches('*'), sum.to_ascii_lowercase()))
    }

    /// False, and no change, if the name has another sum already.
    pub fn add(&mut self, name: &str, sum: &str) -> bool {
        self.0
            .entry(name.to_owned())
            .or_insert_with(|| sum.to_owned())
            == sum
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0
            .iter()
            .map(|(name, sum)| (name.as_str(), sum.as_str()))
    }
}

impl fmt::Display for Checksums {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.iter()
            .try_for_each(|(name, sum)| writeln!(f, "{sum}  {name}"))
    }
}
