//! The records of a volume that hold a word, as a short text. `script/catalogue.js` reads it.

const DIGITS: &[u8; 64] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz-_";

/// How much a word says of a record, by where it stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Weight {
    Other = 1,
    NameOrPlace,
    Subject,
    Title,
}

/// A record by its position in the volume, and the weight that the word has in it.
pub type Holder = (u16, Weight);

/// Keys with their holders, which must be added in the order of their positions.
#[derive(Default)]
pub struct Filing {
    /// Keys are numbered as they come.
    numbers: foldhash::HashMap<Box<str>, u32>,
    /// One list for all keys is far quicker to fill than one for each.
    all: Vec<(u32, Holder)>,
    /// For each key, the last position that it was added for, and where `all` has that.
    last: Vec<Option<(u16, u32)>>,
}

impl Filing {
    pub fn number_of(&mut self, key: &str) -> u32 {
        if let Some(&number) = self.numbers.get(key) {
            return number;
        }
        let number = self.last.len() as u32;
        self.numbers.insert(key.into(), number);
        self.last.push(None);
        number
    }

    pub fn add_to(&mut self, number: u32, (position, weight): Holder) {
        match &mut self.last[number as usize] {
            Some((last, at)) if *last == position => {
                let (_, (_, known)) = &mut self.all[*at as usize];
                *known = weight.max(*known);
            }
            last => {
                *last = Some((position, self.all.len() as u32));
                self.all.push((number, (position, weight)));
            }
        }
    }

    pub fn add(&mut self, key: &str, holder: Holder) {
        let number = self.number_of(key);
        self.add_to(number, holder);
    }

    /// So many JSON objects, with each key and its holders in the one that `choose` says.
    pub fn as_json(&self, count: usize, choose: impl Fn(&str) -> usize) -> Vec<String> {
        let mut keys = vec![""; self.last.len()];
        for (key, &number) in &self.numbers {
            keys[number as usize] = key;
        }
        // A counting sort brings each key's holders together, and leaves `ends` at their ends.
        let mut ends = vec![0; keys.len() + 1];
        for (number, _) in &self.all {
            ends[*number as usize + 1] += 1;
        }
        for number in 1..ends.len() {
            ends[number] += ends[number - 1];
        }
        let mut holders = vec![(0, Weight::Other); self.all.len()];
        for &(number, holder) in &self.all {
            holders[ends[number as usize]] = holder;
            ends[number as usize] += 1;
        }
        let (mut files, mut start) = (vec![String::from("{"); count], 0);
        for (key, end) in keys.into_iter().zip(ends) {
            let file = &mut files[choose(key)];
            let comma = if file.len() > 1 { "," } else { "" };
            file.extend([comma, &super::as_json(&key), ":\""]);
            write(&holders[start..end], file);
            file.push('"');
            start = end;
        }
        files.into_iter().map(|file| file + "}").collect()
    }
}

/// In whichever form is shorter.
fn write(holders: &[Holder], text: &mut String) {
    let bits = if holders.iter().all(|(_, weight)| *weight == Weight::Other) { 1 } else { 3 };
    let positions = holders.last().map_or(0, |(last, _)| usize::from(*last) + 1);
    let digits = (positions * bits).div_ceil(6);
    if digits + 2 < holders.len() {
        write_map(holders, bits, digits, text)
    } else {
        write_gaps(holders, text)
    }
}

/// For each holder a number: four times the records skipped, and its weight less one. A digit holds
/// five of its bits, the lowest first, and the sixth says that more follow.
fn write_gaps(holders: &[Holder], text: &mut String) {
    let mut next = 0;
    for &(position, weight) in holders {
        let mut number = usize::from(position - next) * 4 + weight as usize - 1;
        while number >= 32 {
            text.push(DIGITS[32 + number % 32].into());
            number /= 32;
        }
        text.push(DIGITS[number].into());
        next = position + 1;
    }
}

/// A star, the bits that a weight takes, and then the weight of every position.
fn write_map(holders: &[Holder], bits: usize, digits: usize, text: &mut String) {
    let mut numbers = vec![0; digits];
    for &(position, weight) in holders {
        let at = usize::from(position) * bits;
        numbers[at / 6] |= (weight as usize) << (at % 6);
    }
    text.push_str(&format!("*{bits}"));
    text.extend(numbers.into_iter().map(|number| char::from(DIGITS[number])));
}

#[cfg(test)]
mod tests {
    use super::Weight::*;
    use super::*;

    fn filed(holders: impl IntoIterator<Item = Holder>) -> String {
        let mut filing = Filing::default();
        filing.add("<\"", (0, Other));
        for holder in holders {
            filing.add("a", holder);
        }
        let files = filing.as_json(2, |key| usize::from(key == "a"));
        assert_eq!(files[0], r#"{"\u003c\"":"0"}"#);
        files[1].clone()
    }

    #[test]
    fn a_rare_word_is_written_as_gaps_with_its_best_weight() {
        let holders = [(0, Other), (0, Title), (0, Subject), (2, Other), (103, Other)];
        assert_eq!(filed(holders), r#"{"a":"34mC"}"#);
    }

    #[test]
    fn a_common_word_is_written_as_a_map() {
        assert_eq!(filed((0..7).map(|position| (position, Other))), r#"{"a":"*1_1"}"#);
        assert_eq!(filed((0..8).map(|position| (position, Title))), r#"{"a":"*3aaaa"}"#);
    }
}
