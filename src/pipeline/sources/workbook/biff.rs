//! The records, numbers and texts that an xls file is made of ([MS-XLS], BIFF8).

const CONTINUE: usize = 0x3c;

pub fn cut_short() -> String {
    "a record is cut short".into()
}

/// A record, with those that continue it.
pub struct Record<'a> {
    pub kind: usize,
    pub rest: &'a [u8],
    continued: std::vec::IntoIter<&'a [u8]>,
}

fn split_record<'a>(stream: &mut &'a [u8]) -> Option<(usize, &'a [u8])> {
    let (&[a, b, c, d], rest) = stream.split_first_chunk()?;
    let (body, rest) = rest.split_at_checked(u16::from_le_bytes([c, d]).into())?;
    *stream = rest;
    Some((u16::from_le_bytes([a, b]).into(), body))
}

impl<'a> Record<'a> {
    pub fn next(stream: &mut &'a [u8]) -> Result<Self, String> {
        let (kind, rest) = split_record(stream).ok_or_else(cut_short)?;
        let mut continued = Vec::new();
        while let Some((CONTINUE, _)) = split_record(&mut { *stream }) {
            continued.extend(split_record(stream).map(|(_, body)| body));
        }
        Ok(Self { kind, rest, continued: continued.into_iter() })
    }

    fn byte(&mut self) -> Result<u8, String> {
        while self.rest.is_empty() {
            self.rest = self.continued.next().ok_or_else(cut_short)?;
        }
        self.rest.split_off_first().copied().ok_or_else(cut_short)
    }

    /// An unsigned number of up to eight bytes.
    pub fn bits(&mut self, bytes: usize) -> Result<u64, String> {
        (0..bytes)
            .try_fold(0, |bits, position| Ok(bits | u64::from(self.byte()?) << (8 * position)))
    }

    pub fn number(&mut self, bytes: usize) -> Result<usize, String> {
        Ok(self.bits(bytes)? as usize)
    }

    pub fn skip(&mut self, bytes: usize) -> Result<&mut Self, String> {
        (0..bytes).try_for_each(|_| self.byte().map(drop))?;
        Ok(self)
    }

    /// A number in four bytes: an integer or a float's upper half, perhaps in hundredths.
    pub fn compact_number(&mut self) -> Result<f64, String> {
        let bits = self.bits(4)?;
        let number = if bits & 2 == 0 {
            f64::from_bits((bits & !3) << 32)
        } else {
            f64::from(bits as i32 >> 2)
        };
        Ok(if bits & 1 == 0 { number } else { number / 100.0 })
    }

    /// A text after its length, which takes `length_bytes`.
    pub fn text(&mut self, length_bytes: usize) -> Result<String, String> {
        let (length, mut flags) = (self.number(length_bytes)?, self.byte()?);
        let runs = if flags & 8 == 0 { 0 } else { self.number(2)? };
        let phonetic = if flags & 4 == 0 { 0 } else { self.number(4)? };
        let mut units = Vec::new();
        for _ in 0..length {
            // Each continuation says anew how wide its characters are.
            if self.rest.is_empty() {
                flags = self.byte()?;
            }
            units.push(self.bits(1 + usize::from(flags & 1))? as u16);
        }
        self.skip(4 * runs)?.skip(phonetic)?;
        Ok(String::from_utf16_lossy(&units))
    }

    /// `count` wide characters, up to the first zero.
    pub fn wide_text(&mut self, count: usize) -> Result<String, String> {
        let units: Vec<_> =
            (0..count).map(|_| Ok(self.bits(2)? as u16)).collect::<Result<_, String>>()?;
        Ok(String::from_utf16_lossy(units.split(|&unit| unit == 0).next().unwrap_or_default()))
    }
}
