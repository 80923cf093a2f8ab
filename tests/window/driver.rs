//! Runs the real window without a display.

use std::sync::Arc;
use std::time::{Duration, Instant};

use clap::Parser;
use egui::{Key, Modifiers, PointerButton, Pos2};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};
use egui_wgpu::WgpuSetupCreateNew;
use tlascope::app::{Launch, Window};
use tlascope::gpu::{Gpu, LimitTier};

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(120);

#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    launch: Launch,
}

pub struct Driver(pub Harness<'static, Window>);

impl Driver {
    /// The window as `tlascope ARGUMENTS` opens it, once it has settled.
    pub fn open(arguments: &[&str]) -> Self {
        let mut driver = Self::start(arguments);
        driver.settle();
        driver
    }

    pub fn start(arguments: &[&str]) -> Self {
        Self::on(Self::launch(arguments))
    }

    pub fn launch(arguments: &[&str]) -> Launch {
        Arguments::parse_from([&["tlascope"], arguments].concat()).launch
    }

    pub fn on(launch: Launch) -> Self {
        // Playback builds on the window's own device, which then needs subgroups.
        let setup = WgpuSetupCreateNew {
            device_descriptor: Arc::new(|adapter| Gpu::request(adapter, LimitTier::Adapter)),
            ..WgpuSetupCreateNew::without_display_handle()
        };
        let harness = Harness::builder().with_size([1280.0, 720.0]).wgpu_setup(setup.into());
        Self(harness.build_eframe(|creation| Window::new(creation, &launch).unwrap()))
    }

    pub fn settle(&mut self) {
        let (start, mut still) = (Instant::now(), 0);
        while still < 3 {
            assert!(start.elapsed() < PATIENCE, "the window never settled");
            self.0.step();
            still += 1;
            if !self.0.state().is_settled() {
                still = 0;
                std::thread::sleep(Duration::from_millis(10));
            }
        }
    }

    /// For what starts outside the window, or shows before the work has ended.
    pub fn wait_for(&mut self, text: &str) {
        self.wait_until(|window| window.has(text));
        self.expect(text);
    }

    pub fn wait_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        while !is_done(self) && start.elapsed() < PATIENCE {
            self.0.step();
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    pub fn click(&mut self, label: &str) {
        self.0.get_by_label(label).click();
        self.settle();
    }

    /// Clicks the first thing whose label holds this.
    pub fn click_containing(&mut self, text: &str) {
        self.0.get_all_by_label_contains(text).next().unwrap().click();
        self.settle();
    }

    pub fn click_at(&mut self, pos: Pos2) {
        self.0.hover_at(pos);
        for pressed in [true, false] {
            let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
            self.0.event(egui::Event::PointerButton { pos, button, pressed, modifiers });
        }
        self.settle();
    }

    pub fn press(&mut self, key: Key) {
        self.0.key_press(key);
        self.settle();
    }

    /// Types into a field and presses Enter.
    pub fn enter(&mut self, field: &str, text: &str) {
        self.0.get_all_by_label(field).last().unwrap().focus();
        self.settle();
        self.0.event(egui::Event::Text(text.into()));
        self.press(Key::Enter);
    }

    pub fn drop_file(&mut self, path: &std::path::Path) {
        self.0.input_mut().dropped_files.push(Arc::new(Dropped(path.into())));
        self.settle();
    }

    fn words(&self) -> String {
        let nodes = self.0.query_all_by_label_contains("");
        let words = nodes.filter_map(|node| node.accesskit_node().label().or(node.value()));
        words.collect::<Vec<_>>().join(" | ")
    }

    pub fn has(&self, text: &str) -> bool {
        self.0.query_all_by_label_contains(text).next().is_some()
    }

    #[track_caller]
    pub fn expect(&self, text: &str) {
        assert!(self.has(text), "the window does not say {text:?}:\n{}", self.words());
    }

    /// The whole label, so that `Node 1` is not met by `Node 12`.
    #[track_caller]
    pub fn expect_label(&self, label: &str) {
        let found = self.0.query_all_by_label(label).next().is_some();
        assert!(found, "nothing is labelled {label:?}:\n{}", self.words());
    }
}

/// Writes a built-in shader into a folder, with one piece replaced, and returns the folder.
pub fn edit(folder: &std::path::Path, file: &str, old: &str, new: &str) -> String {
    let text = tlascope::gpu::ShaderFile::find(file).unwrap().text;
    assert!(text.contains(old), "{file} has no `{old}`");
    std::fs::create_dir_all(folder).unwrap();
    std::fs::write(folder.join(file), text.replacen(old, new, 1)).unwrap();
    folder.to_str().unwrap().into()
}

#[derive(Debug)]
struct Dropped(std::path::PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &std::path::Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}
