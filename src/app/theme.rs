//! Colours, fonts and spacing, in one place.

use std::sync::Arc;

use egui::{
    Color32, Context, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, Stroke,
    TextStyle, Theme, Ui, vec2,
};

use crate::engine::diagnostic::Severity;
use crate::engine::rules::Outcome;
use crate::engine::sandbox::Verdict;

pub const ROW: f32 = 24.0;
pub const GAP: f32 = 8.0;
pub const PADDING: i8 = 12;
pub const RADIUS: u8 = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Good,
    Warning,
    Bad,
    Accent,
    Neutral,
}

pub struct Palette {
    pub page: Color32,
    pub panel: Color32,
    pub control: Color32,
    pub line: Color32,
    pub text: Color32,
    pub soft: Color32,
    pub faint: Color32,
    pub good: Shades,
    pub warning: Shades,
    pub bad: Shades,
    pub accent: Shades,
    pub neutral: Shades,
}

/// A tone's ink, and the wash that goes behind it.
#[derive(Clone, Copy)]
pub struct Shades {
    pub ink: Color32,
    pub wash: Color32,
}

const fn shades(ink: u32, wash: u32) -> Shades {
    Shades {
        ink: hex(ink),
        wash: hex(wash),
    }
}

const fn hex(rgb: u32) -> Color32 {
    Color32::from_rgb((rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8)
}

pub const LIGHT: Palette = Palette {
    page: hex(0xffffff),
    panel: hex(0xf6f7f9),
    control: hex(0xe9ebf0),
    line: hex(0xd7dae1),
    text: hex(0x191c22),
    soft: hex(0x464c58),
    faint: hex(0x5f6673),
    good: shades(0x146c37, 0xdff4e6),
    warning: shades(0x845200, 0xfdf0d0),
    bad: shades(0xb3202c, 0xfde5e6),
    accent: shades(0x2b52cc, 0xe2e9fd),
    neutral: shades(0x464c58, 0xe9ebf0),
};

pub const DARK: Palette = Palette {
    page: hex(0x121418),
    panel: hex(0x1a1d23),
    control: hex(0x292d36),
    line: hex(0x353a45),
    text: hex(0xeceef2),
    soft: hex(0xbcc2cd),
    faint: hex(0x9aa2b1),
    good: shades(0x62d68f, 0x15301f),
    warning: shades(0xf2bd55, 0x372a0e),
    bad: shades(0xff8b91, 0x3d1a1e),
    accent: shades(0x92aeff, 0x1f2b4f),
    neutral: shades(0xbcc2cd, 0x292d36),
};

pub fn palette(ui: &Ui) -> &'static Palette {
    if ui.visuals().dark_mode {
        &DARK
    } else {
        &LIGHT
    }
}

impl Tone {
    fn shades(self, palette: &Palette) -> Shades {
        match self {
            Self::Good => palette.good,
            Self::Warning => palette.warning,
            Self::Bad => palette.bad,
            Self::Accent => palette.accent,
            Self::Neutral => palette.neutral,
        }
    }

    pub fn ink(self, ui: &Ui) -> Color32 {
        self.shades(palette(ui)).ink
    }

    pub fn wash(self, ui: &Ui) -> Color32 {
        self.shades(palette(ui)).wash
    }
}

impl From<Severity> for Tone {
    fn from(severity: Severity) -> Self {
        match severity {
            Severity::Error => Self::Bad,
            Severity::Warning => Self::Warning,
            Severity::Info => Self::Neutral,
        }
    }
}

impl From<Outcome> for Tone {
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Pass => Self::Good,
            Outcome::Flag => Self::Warning,
            Outcome::Reject => Self::Bad,
        }
    }
}

impl From<Verdict> for Tone {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Recorded => Self::Good,
            Verdict::Gate(outcome) => outcome.into(),
            Verdict::Status(_) => Self::Bad,
        }
    }
}

pub fn bold(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("bold".into()))
}

/// Inter overlaps Lucide's code points, so icons have a family of their own.
pub fn icons(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("icons".into()))
}

pub fn body() -> FontId {
    FontId::proportional(13.0)
}

pub fn small() -> FontId {
    FontId::proportional(11.5)
}

pub fn mono() -> FontId {
    FontId::monospace(12.0)
}

pub fn install(ctx: &Context) {
    let mut fonts = FontDefinitions::default();
    let files: [(&str, &[u8]); 3] = [
        (
            "inter",
            include_bytes!("../../assets/fonts/Inter-Regular.otf"),
        ),
        (
            "inter-bold",
            include_bytes!("../../assets/fonts/Inter-SemiBold.otf"),
        ),
        ("lucide", lucide_icons::LUCIDE_FONT_BYTES),
    ];
    fonts.font_data.extend(
        files.map(|(name, bytes)| (name.to_owned(), Arc::new(FontData::from_static(bytes)))),
    );
    let fallbacks = fonts
        .families
        .get(&FontFamily::Proportional)
        .cloned()
        .unwrap_or_default();
    for (font, first) in [
        (body(), "inter"),
        (bold(13.0), "inter-bold"),
        (icons(13.0), "lucide"),
    ] {
        fonts.families.insert(
            font.family,
            [first.to_owned()]
                .into_iter()
                .chain(fallbacks.clone())
                .collect(),
        );
    }
    fonts
        .families
        .entry(FontFamily::Monospace)
        .or_default()
        .push("inter".into());
    ctx.set_fonts(fonts);
    for (theme, palette) in [(Theme::Light, &LIGHT), (Theme::Dark, &DARK)] {
        ctx.style_mut_of(theme, |style| apply(style, palette));
    }
}

fn apply(style: &mut egui::Style, palette: &Palette) {
    let (accent, accent_wash) = (palette.accent.ink, palette.accent.wash);
    style.text_styles.extend([
        (TextStyle::Body, body()),
        (TextStyle::Button, body()),
        (TextStyle::Small, small()),
        (TextStyle::Monospace, mono()),
        (TextStyle::Heading, bold(18.0)),
    ]);
    style.spacing.item_spacing = vec2(GAP, 6.0);
    style.spacing.button_padding = vec2(GAP, 3.0);
    style.spacing.interact_size = vec2(ROW, ROW);
    style.spacing.tooltip_width = 380.0;
    style.spacing.scroll.floating_allocated_width = 6.0;
    style.spacing.scroll.dormant_handle_opacity = 0.35;
    let visuals = &mut style.visuals;
    (
        visuals.panel_fill,
        visuals.window_fill,
        visuals.extreme_bg_color,
    ) = (palette.panel, palette.panel, palette.page);
    (visuals.window_stroke, visuals.weak_text_color) =
        (Stroke::new(1.0, palette.line), Some(palette.faint));
    (visuals.selection.bg_fill, visuals.selection.stroke) = (accent_wash, Stroke::new(1.0, accent));
    visuals.text_cursor.blink = false;
    let widgets = &mut visuals.widgets;
    for (widget, fill, outline) in [
        (&mut widgets.noninteractive, palette.panel, palette.line),
        (&mut widgets.inactive, palette.control, palette.line),
        (&mut widgets.hovered, palette.line, palette.line),
        (&mut widgets.open, palette.control, accent),
        (&mut widgets.active, accent_wash, accent),
    ] {
        (widget.bg_fill, widget.weak_bg_fill, widget.bg_stroke) =
            (fill, fill, Stroke::new(1.0, outline));
        (widget.fg_stroke, widget.corner_radius, widget.expansion) = (
            Stroke::new(1.4, palette.text),
            CornerRadius::same(RADIUS),
            0.0,
        );
    }
}

/// An arch on the accent colour, drawn here so that it needs no image decoder.
pub fn window_icon() -> egui::IconData {
    const SIZE: usize = 128;
    let accent = LIGHT.accent.ink;
    let pixel = |index: usize| {
        let point = vec2((index % SIZE) as f32, (index / SIZE) as f32) - vec2(63.5, 63.5);
        let outside_tile = (point.abs() - vec2(36.0, 36.0))
            .max(egui::Vec2::ZERO)
            .length()
            - 26.0;
        let from_arch = (vec2(point.x, (point.y + 4.0).min(0.0)).length() - 28.0).abs() - 7.0;
        let from_post = vec2(point.x, point.y - 14.0).length() - 9.0;
        let white = (0.5 - from_arch.max(point.y - 38.0).min(from_post)).clamp(0.0, 1.0);
        let [red, green, blue, _] = accent.lerp_to_gamma(Color32::WHITE, white).to_array();
        [
            red,
            green,
            blue,
            ((0.5 - outside_tile).clamp(0.0, 1.0) * 255.0) as u8,
        ]
    };
    egui::IconData {
        rgba: (0..SIZE * SIZE).flat_map(pixel).collect(),
        width: SIZE as u32,
        height: SIZE as u32,
    }
}
