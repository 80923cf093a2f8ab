//! Every colour, font and spacing of the window.

use egui::epaint::text::{FontData, FontInsert, FontPriority, InsertFontFamily};
use egui::{Color32, CornerRadius, FontFamily, FontId, Stroke, TextStyle, Theme, vec2};

use super::side::Side;
use crate::oracle::traversal::Decision;
use crate::oracle::{Relation, Severity};
use crate::viz::Colour;

/// The colours of one theme. Those that carry meaning follow Okabe and Ito's colour-blind-safe set.
#[derive(PartialEq)]
pub struct Palette {
    /// Behind the 3D view and the charts.
    pub canvas: Color32,
    pub panel: Color32,
    /// The bars at the top and the bottom.
    pub chrome: Color32,
    pub raised: Color32,
    pub hovered: Color32,
    pub rule: Color32,
    pub text: Color32,
    pub strong: Color32,
    pub weak: Color32,
    pub selected: Color32,
    /// A box for which the colouring has no value.
    pub neutral: Color32,
    pub grid: Color32,
    pub good: Color32,
    pub warning: Color32,
    pub error: Color32,
    /// The world's x, y and z.
    pub axes: [Color32; 3],
    /// The children of the selection, in order.
    pub children: [Color32; 8],
    sides: [Color32; 2],
    reshaped: Color32,
    unmatched: Color32,
}

const fn rgb(hex: u32) -> Color32 {
    to_egui(Colour::hex(hex))
}

const DARK: Palette = Palette {
    canvas: rgb(0x0f1116),
    panel: rgb(0x1a1d24),
    chrome: rgb(0x14161c),
    raised: rgb(0x272b35),
    hovered: rgb(0x343a47),
    rule: rgb(0x2b2f3a),
    text: rgb(0xccd1da),
    strong: rgb(0xffffff),
    weak: rgb(0x8a92a2),
    selected: rgb(0x28466e),
    neutral: rgb(0x69717f),
    grid: rgb(0x262b35),
    good: rgb(0x3fc795),
    warning: rgb(0xf0c94a),
    error: rgb(0xff7452),
    axes: [rgb(0xf2706b), rgb(0x7bc96f), rgb(0x6aa5ff)],
    children: [
        rgb(0xff8fd0),
        rgb(0x7fe9ff),
        rgb(0xffe066),
        rgb(0x8ff0a4),
        rgb(0xc3e85a),
        rgb(0xb9a2ff),
        rgb(0x6aa5ff),
        rgb(0xd9c7a3),
    ],
    sides: [rgb(0x56b4e9), rgb(0xf0a22e)],
    reshaped: rgb(0xf0e442),
    unmatched: rgb(0xe583bb),
};

const LIGHT: Palette = Palette {
    canvas: rgb(0xfdfdfe),
    panel: rgb(0xf4f5f8),
    chrome: rgb(0xeaecf0),
    raised: rgb(0xdde1e8),
    hovered: rgb(0xcdd3dd),
    rule: rgb(0xd3d7df),
    text: rgb(0x272c36),
    strong: rgb(0x000000),
    weak: rgb(0x606979),
    selected: rgb(0xbdd8f7),
    neutral: rgb(0xb4bbc7),
    grid: rgb(0xdadee6),
    good: rgb(0x00805c),
    warning: rgb(0x946800),
    error: rgb(0xcc3d10),
    axes: [rgb(0xcf3f3a), rgb(0x3d8f33), rgb(0x2f6fd6)],
    children: [
        rgb(0xc2187e),
        rgb(0x0086a8),
        rgb(0x9a8700),
        rgb(0x2e8b3d),
        rgb(0x5f7f00),
        rgb(0x7048c8),
        rgb(0x2456c4),
        rgb(0x7a6238),
    ],
    sides: [rgb(0x0072b2), rgb(0xc47400)],
    reshaped: rgb(0x9a8700),
    unmatched: rgb(0xb8488a),
};

impl Palette {
    pub fn of(ui: &egui::Ui) -> &'static Self {
        if ui.visuals().dark_mode { &DARK } else { &LIGHT }
    }

    pub fn side(&self, side: Side) -> Color32 {
        self.sides[side as usize]
    }

    /// The colour of the selection's child in that place. The colours repeat.
    pub fn child(&self, place: usize) -> Color32 {
        self.children[place % self.children.len()]
    }

    pub fn severity(&self, severity: Severity) -> Color32 {
        match severity {
            Severity::Error => self.error,
            Severity::Note => self.warning,
        }
    }

    pub fn verdict(&self, verdict: Decision) -> Color32 {
        match verdict {
            Decision::Entered(_) | Decision::Popped(_) => self.children[1],
            Decision::Pushed(_) => self.warning,
            Decision::Hit(_) => self.good,
            Decision::Missed | Decision::TooFar(_) | Decision::Dropped(_) => self.error,
        }
    }

    pub fn relation(&self, relation: Relation) -> Color32 {
        match relation {
            Relation::Same | Relation::Spare => self.neutral,
            Relation::Resized => self.error,
            Relation::Reshaped => self.reshaped,
            Relation::Unmatched => self.unmatched,
        }
    }
}

pub const fn to_egui(Colour([red, green, blue, _]): Colour) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

pub fn to_viz(colour: Color32) -> Colour {
    Colour(colour.to_srgba_unmultiplied())
}

const BOLD: &str = "bold";
pub const BODY: FontId = FontId::proportional(12.5);
pub const SMALL: FontId = FontId::proportional(11.0);
pub const MONO: FontId = FontId::monospace(12.0);

pub fn bold(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name(BOLD.into()))
}

/// Sets the fonts and both themes.
pub fn install(context: &egui::Context) {
    let add_font = |name, bytes, family| {
        let family = InsertFontFamily { family, priority: FontPriority::Highest };
        context.add_font(FontInsert::new(name, FontData::from_static(bytes), vec![family]));
    };
    let regular = include_bytes!("../../assets/fonts/Inter-Regular.otf");
    let semi_bold = include_bytes!("../../assets/fonts/Inter-SemiBold.otf");
    add_font("Inter", regular.as_slice(), FontFamily::Proportional);
    add_font("Inter SemiBold", semi_bold.as_slice(), bold(0.0).family);
    context.style_mut_of(Theme::Dark, |style| restyle(style, &DARK));
    context.style_mut_of(Theme::Light, |style| restyle(style, &LIGHT));
}

fn restyle(style: &mut egui::Style, palette: &Palette) {
    style.text_styles.extend([
        (TextStyle::Small, SMALL),
        (TextStyle::Body, BODY),
        (TextStyle::Button, BODY),
        (TextStyle::Monospace, MONO),
        (TextStyle::Heading, FontId::proportional(17.0)),
    ]);
    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.35;

    let spacing = &mut style.spacing;
    spacing.item_spacing = vec2(6.0, 4.0);
    spacing.button_padding = vec2(7.0, 3.0);
    spacing.interact_size = vec2(24.0, 20.0);
    spacing.tooltip_width = 340.0;
    spacing.combo_height = 520.0;
    spacing.slider_rail_height = 4.0;
    spacing.scroll = egui::style::ScrollStyle::thin();

    let visuals = &mut style.visuals;
    visuals.panel_fill = palette.panel;
    visuals.window_fill = palette.panel;
    visuals.window_stroke = Stroke::new(1.0, palette.hovered);
    visuals.extreme_bg_color = palette.canvas;
    visuals.weak_text_color = Some(palette.weak);
    visuals.hyperlink_color = palette.side(Side::A);
    visuals.warn_fg_color = palette.warning;
    visuals.error_fg_color = palette.error;
    visuals.selection.bg_fill = palette.selected;
    visuals.selection.stroke = Stroke::new(1.0, palette.strong);
    visuals.slider_trailing_fill = true;
    let widgets = &mut visuals.widgets;
    for (widget, fill, text) in [
        (&mut widgets.noninteractive, palette.panel, palette.text),
        (&mut widgets.inactive, palette.raised, palette.text),
        (&mut widgets.hovered, palette.hovered, palette.strong),
        (&mut widgets.active, palette.hovered, palette.strong),
        (&mut widgets.open, palette.hovered, palette.strong),
    ] {
        (widget.bg_fill, widget.weak_bg_fill) = (fill, fill);
        widget.fg_stroke = Stroke::new(1.0, text);
        widget.bg_stroke = Stroke::NONE;
        widget.corner_radius = CornerRadius::same(4);
        widget.expansion = 0.0;
    }
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, palette.rule);
}
