//! Colour maps. All of them stay distinct under the common kinds of colour blindness.

use bytemuck::{Pod, Zeroable};

/// An sRGB colour with straight alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Colour(pub [u8; 4]);

impl Colour {
    /// An opaque colour written as `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self([red, green, blue, u8::MAX])
    }

    /// The colour with its alpha scaled.
    #[must_use]
    pub fn faded(mut self, factor: f32) -> Self {
        self.0[3] = (f32::from(self.0[3]) * factor) as u8;
        self
    }
}

/// Colours for the numbers from 0 to 1, rising in lightness.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ColourMap(&'static [u32]);

impl ColourMap {
    /// Viridis without its darkest part, which is lost on a dark background. For order.
    pub const VIRIDIS: Self =
        Self(&[0x4a4a9c, 0x39649b, 0x2a7f96, 0x219a8c, 0x2fb47c, 0x6ccd5a, 0xb8de29, 0xfde725]);
    /// Plasma without its darkest part. For cost.
    pub const PLASMA: Self =
        Self(&[0x4b34a0, 0x7e23a8, 0xaa2395, 0xcc4778, 0xe66c5c, 0xf89540, 0xfdc527, 0xf0f921]);
    /// Blue through pale grey to red, lightest in the middle. For a signed difference.
    pub const DIVERGING: Self =
        Self(&[0x2166ac, 0x4393c3, 0x92c5de, 0xe6e6e6, 0xf4a582, 0xd6604d, 0xb2182b]);

    /// The colour of a number. Those outside 0 to 1 get the nearer end, and NaN gets the first.
    #[inline]
    pub fn at(self, value: f32) -> Colour {
        let last = self.0.len() - 1;
        let place = (value.clamp(0.0, 1.0) * (last * 256) as f32) as usize;
        let [below, above] = [0, 1].map(|step| Colour::hex(self.0[(place / 256 + step).min(last)]));
        let mix = |low: u8, high: u8| {
            (usize::from(low) * (256 - place % 256) + usize::from(high) * (place % 256)) / 256
        };
        Colour(std::array::from_fn(|channel| mix(below.0[channel], above.0[channel]) as u8))
    }
}
