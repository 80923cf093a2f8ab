//! A layout as text.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};

use super::node_layout::{Child, Field, LeafMark, NodeLayout, Root};
use crate::formats::layout::limits::MAX_STRIDE;
use crate::formats::quoted;

impl NodeLayout {
    fn set(&mut self, key: &str, value: &str) -> Result<()> {
        match key {
            "header" => self.header = number(value)?,
            "stride" => self.stride = number(value)?,
            "min" => self.min = number(value)?,
            "max" => self.max = number(value)?,
            "left" => self.left = value.parse()?,
            "right" => self.right = value.parse()?,
            "payload" => self.payload = value.parse()?,
            "leaf" => self.leaf = value.parse()?,
            "root" => self.root = value.parse()?,
            "links" => {
                ensure!(matches!(value, "absolute" | "relative"), "write absolute or relative");
                self.is_relative = value == "relative";
            }
            _ => bail!(
                "the keys are header, stride, root, min, max, left, right, links, payload and leaf"
            ),
        }
        Ok(())
    }

    /// Afterwards [`NodeLayout::decode`] reads within a node.
    fn check(&self) -> Result<()> {
        let Self { header, stride, .. } = *self;
        ensure!(stride <= MAX_STRIDE, "stride {stride} is past the limit of {MAX_STRIDE}");
        let stored = |child| if let Child::Stored(field) = child { field.offset } else { 0 };
        let mark = match self.leaf {
            LeafMark::Equals(field, _) | LeafMark::NonZero(field) => field.offset,
            LeafMark::UpperHalf => 0,
        };
        for (key, offset, size) in [
            ("min", self.min, 12),
            ("max", self.max, 12),
            ("left", stored(self.left), 4),
            ("right", stored(self.right), 4),
            ("payload", self.payload.offset, 4),
            ("leaf", mark, 4),
        ] {
            let fits = offset.saturating_add(size) <= stride;
            ensure!(fits, "{key} takes {size} bytes from {offset}, past the stride of {stride}");
        }
        if let Root::Word(offset) = self.root {
            ensure!(
                offset.saturating_add(4) <= header,
                "a root word at byte {offset} is not within a header of {header} bytes; \
                 add root=INDEX or root=last"
            );
        }
        Ok(())
    }
}

fn number(text: &str) -> Result<u32> {
    let (digits, radix) = text.strip_prefix("0x").map_or((text, 10), |hex| (hex, 16));
    u32::from_str_radix(digits, radix)
        .ok()
        .with_context(|| format!("{} is not a u32", quoted(text)))
}

impl FromStr for NodeLayout {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut layout = Self::default();
        for setting in text.to_lowercase().split(',').filter(|part| !part.trim().is_empty()) {
            let (key, value) = setting.split_once('=').unwrap_or((setting, ""));
            let result = layout.set(key.trim(), value.trim());
            result.map_err(|cause| format!("in {}: {cause}", quoted(setting.trim())))?;
        }
        layout.check().map_err(|cause| cause.to_string())?;
        Ok(layout)
    }
}

impl FromStr for Root {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let root = match text.strip_prefix("word:") {
            Some(offset) => number(offset).map(Self::Word),
            None if text == "last" => Ok(Self::Last),
            None => number(text).map(Self::Index),
        };
        root.context("write an index, word:OFFSET or last")
    }
}

impl FromStr for Field {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let (offset, mask) = text.split_once('/').unwrap_or((text, "0xffffffff"));
        let field = Self { offset: number(offset)?, mask: number(mask)? };
        ensure!(field.mask != 0, "the mask selects no bits");
        Ok(field)
    }
}

impl FromStr for Child {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        ensure!(
            !text.starts_with(['+', '-']),
            "this is the link's offset within a node, and takes no sign; for links that count \
             from their own node, add links=relative"
        );
        match text {
            "adjacent" => Ok(Self::Adjacent),
            _ => text.parse().map(Self::Stored).context("write OFFSET, OFFSET/MASK or adjacent"),
        }
    }
}

impl FromStr for LeafMark {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let Some((field, value)) = text.split_once(':') else {
            ensure!(text == "upper-half", "write OFFSET:VALUE, OFFSET:nonzero or upper-half");
            return Ok(Self::UpperHalf);
        };
        let field: Field = field.parse()?;
        let all_ones = field.mask >> field.mask.trailing_zeros();
        let value = match value {
            "nonzero" => return Ok(Self::NonZero(field)),
            "-1" => all_ones,
            _ => number(value)?,
        };
        ensure!(value & all_ones == value, "the masked bits, shifted down, are never {value:#x}");
        Ok(Self::Equals(field, value))
    }
}

impl fmt::Display for NodeLayout {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { header, stride, min, max, .. } = self;
        let field = |Field { offset, mask }| match mask {
            u32::MAX => format!("{offset}"),
            _ => format!("{offset}/{mask:#x}"),
        };
        let [left, right] = [self.left, self.right].map(|child| match child {
            Child::Stored(stored) => field(stored),
            Child::Adjacent => "adjacent".into(),
        });
        let root = match self.root {
            Root::Index(index) => format!("{index}"),
            Root::Word(offset) => format!("word:{offset}"),
            Root::Last => "last".into(),
        };
        let leaf = match self.leaf {
            LeafMark::Equals(mark, value) => format!("{}:{value:#x}", field(mark)),
            LeafMark::NonZero(mark) => format!("{}:nonzero", field(mark)),
            LeafMark::UpperHalf => "upper-half".into(),
        };
        write!(
            formatter,
            "header={header},stride={stride},root={root},min={min},max={max},left={left},\
             right={right},payload={},leaf={leaf}",
            field(self.payload)
        )?;
        formatter.write_str(if self.is_relative { ",links=relative" } else { "" })
    }
}
