//! The part of a run to trace, in the syntax of `-ptrace`.

use std::ops::RangeInclusive;

use crate::options::c_number;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Measure {
    Instructions,
    Cycles,
    Address,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Range {
    measure: Measure,
    bounds: RangeInclusive<u64>,
}

impl Range {
    pub const EVERYTHING: Range = Range { measure: Measure::Instructions, bounds: 0..=u64::MAX };

    /// Reads `START:END`. `symbol` gives the address of a name in the program.
    pub fn parse(text: &str, symbol: impl Fn(&str) -> Option<u64>) -> Result<Self, String> {
        let Some((start, end)) = text.split_once(':') else {
            return Err(format!("`{text}` is not a range; write START:END, such as 1000:+200"));
        };
        let position = |word: &str| {
            let (measure, rest) = match word.split_at_checked(1) {
                Some(("#", rest)) => (Measure::Cycles, rest),
                Some(("@", rest)) => (Measure::Address, rest),
                _ => (Measure::Instructions, word),
            };
            let value = number(rest).or_else(|| symbol(rest));
            value
                .map(|value| (measure, value))
                .ok_or_else(|| format!("`{rest}` is neither a number nor a symbol of the program"))
        };
        let (measure, first) =
            if start.is_empty() { (Measure::Instructions, 0) } else { position(start)? };
        let (end_measure, last) = match end.strip_prefix('+') {
            _ if end.is_empty() => (measure, u64::MAX),
            Some(length) => {
                let length = number(length).ok_or_else(|| format!("`{length}` is not a length"))?;
                (measure, first.saturating_add(length))
            }
            None => position(end)?,
        };
        if end_measure != measure {
            return Err(format!(
                "the ends of `{text}` differ in kind; use instructions (N), cycles (#N) or \
                 addresses (@N) for both"
            ));
        }
        Ok(Self { measure, bounds: first..=last })
    }

    pub(super) fn contains(&self, instructions: u64, cycle: u64, address: u64) -> bool {
        self.bounds.contains(&match self.measure {
            Measure::Instructions => instructions,
            Measure::Cycles => cycle,
            Measure::Address => address,
        })
    }
}

fn number(word: &str) -> Option<u64> {
    let is_numeric = word.starts_with(|first: char| first.is_ascii_digit() || first == '.');
    c_number(word)
        .or_else(|| word.parse::<f64>().ok().filter(|_| is_numeric).map(|number| number as u64))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<(Measure, RangeInclusive<u64>), String> {
        let range = Range::parse(text, |name| (name == "main").then_some(0x400))?;
        Ok((range.measure, range.bounds))
    }

    #[test]
    fn ends_may_be_open_relative_or_symbolic() {
        assert_eq!(parse(":"), Ok((Measure::Instructions, 0..=u64::MAX)));
        assert_eq!(parse("1e3:+0x10"), Ok((Measure::Instructions, 1000..=1016)));
        assert_eq!(parse("#010:#20"), Ok((Measure::Cycles, 8..=20)));
        assert_eq!(parse("@main:+8"), Ok((Measure::Address, 0x400..=0x408)));
    }

    #[test]
    fn mistakes_are_named() {
        for (text, complaint) in
            [("100", "START:END"), (":#100", "differ in kind"), ("@inf:", "`inf`"), ("1:+x", "`x`")]
        {
            assert!(parse(text).is_err_and(|message| message.contains(complaint)), "{text}");
        }
    }
}
