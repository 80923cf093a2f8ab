//! File dialogs and saving. Both run off the UI thread and answer with an action.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use egui::{ColorImage, Context};
use image::ImageEncoder;
use rfd::AsyncFileDialog;

use super::command::{Action, Purpose};
use super::model::{ImportField, SideRequest};
use super::side::Side;
use super::state::State;
use crate::case::{Fixture, Settings, Source, SourceOptions, ensure_not_referenced, shader_folder};
use crate::formats::{self, EXTENSIONS, FIXTURE_SUFFIX, Format, LAYOUT_EXTENSION, is_fixture_name};
use crate::oracle::{Survey, lbvh};

/// rfd reports a missing dialog as a cancelled one, but nobody cancels this quickly.
const NO_DIALOG: Duration = Duration::from_millis(250);

pub struct Files {
    answers: Sender<Action>,
    inbox: Receiver<Action>,
}

impl Default for Files {
    fn default() -> Self {
        let (answers, inbox) = mpsc::channel();
        Self { answers, inbox }
    }
}

/// The way back from another thread to the window.
#[derive(Clone)]
pub struct Reply {
    answers: Sender<Action>,
    context: Context,
}

impl Reply {
    pub fn send(&self, action: Action) {
        // It fails only once the window has closed.
        _ = self.answers.send(action);
        self.context.request_repaint();
    }
}

impl Files {
    pub fn answers(&self) -> impl Iterator<Item = Action> {
        self.inbox.try_iter()
    }

    pub fn reply(&self, context: &Context) -> Reply {
        Reply { answers: self.answers.clone(), context: context.clone() }
    }

    pub fn browse(&self, context: &Context, purpose: Purpose, state: &State) {
        let mut dialog = AsyncFileDialog::new();
        if let Some(folder) = state.preferences.recent.first().and_then(|file| file.parent()) {
            dialog = dialog.set_directory(folder);
        }
        let scene = &state.model.request.scene;
        let read = (scene.source.clone(), scene.reading.clone());
        Browser { dialog, read, reply: self.reply(context) }.open(purpose, state);
    }
}

/// A dialog that is yet to be shown.
struct Browser {
    dialog: AsyncFileDialog,
    /// The open source, whose parts no save may replace.
    read: (Source, SourceOptions),
    reply: Reply,
}

impl Browser {
    /// What is saved is what the window holds now, whatever happens while the dialog is open.
    fn open(self, purpose: Purpose, state: &State) {
        const TREE: (&str, &str) = ("Tree bytes", "tlas");
        let dialog = self.dialog.clone();
        match (purpose, state.model.scene().cloned(), state.tree(state.focus).cloned()) {
            (Purpose::Source, ..) => {
                let dialog = dialog.add_filter("Scenes, tables, dumps and fixtures", &EXTENSIONS);
                let chosen = dialog.add_filter("All files", &["*"]).pick_file();
                self.then(chosen, |path, reply| reply.send(Action::Open(Source::File(path))));
            }
            (Purpose::Dump(side), ..) => {
                self.then(dialog.set_title("Open a tree dump").pick_file(), move |path, reply| {
                    reply.send(match Format::of(&path) {
                        Some(Format::Tlas) => {
                            Action::Configure(side, SideRequest::Dump(path, None))
                        }
                        _ => Action::StartImport(side, Some(path)),
                    });
                });
            }
            (Purpose::Import(field), ..) => {
                self.then(dialog.pick_file(), |path, reply| {
                    reply.send(Action::FillImport(field, path))
                });
            }
            (Purpose::SaveLayout, ..) => {
                let Some(text) = state.model.request.import.as_ref().map(|it| it.text.clone())
                else {
                    return;
                };
                let named = dialog.set_file_name(format!("layout.{LAYOUT_EXTENSION}"));
                // Replacing the layout in use is the point, so it is not guarded as a part of the source.
                self.then(
                    named.add_filter("Layout", &[LAYOUT_EXTENSION]).save_file(),
                    move |path, reply| {
                        let result =
                            formats::write_atomically(&path, |out| out.write_all(text.as_bytes()));
                        if result.is_ok() {
                            reply.send(Action::FillImport(ImportField::Layout, path.clone()));
                        }
                        reply.send(saved(&path, result));
                    },
                );
            }
            (Purpose::Shaders(side), ..) => {
                let chosen = dialog.set_title("Shader folder").pick_folder();
                self.then(chosen, move |path, reply| use_shaders(side, path, &reply));
            }
            (Purpose::ExportShaders(side), ..) => {
                let chosen = dialog.set_title("An empty folder for the shaders").pick_folder();
                self.then(chosen, move |path, reply| match shader_folder::export(&path) {
                    Ok(_) => use_shaders(side, path, &reply),
                    Err(error) => reply.send(Action::Fail(error.to_string())),
                });
            }
            (Purpose::SaveInstances, Some(scene), _) => {
                let write = move |path: &Path| formats::save_instances(&scene.instances, path);
                self.save("instances.csv", &[("CSV", "csv"), ("JSON", "json")], write);
            }
            (Purpose::SaveExpected, Some(scene), _) => {
                let write = move |path: &Path| {
                    formats::save_tree(&Survey::of(lbvh::build(&scene.instances)), None, path)
                        .map(drop)
                };
                self.save("expected.tlas", &[TREE], write);
            }
            (Purpose::SaveTree, _, Some(tree)) => {
                let write = move |path: &Path| {
                    formats::save_tree(&tree.survey, tree.case.true_instances(), path).map(drop)
                };
                self.save("tree.tlas", &[TREE, ("OBJ lines", "obj")], write);
            }
            (Purpose::SaveFixture, _, Some(tree)) => {
                let name = format!("failure{FIXTURE_SUFFIX}");
                self.save(&name, &[("Fixture", "json")], move |path| Fixture::of(&tree).save(path));
            }
            (Purpose::Screenshot, ..) => {
                let chosen = dialog.set_file_name("tlascope.png").add_filter("PNG", &["png"]);
                self.then_write(chosen, |path, reply| {
                    reply.context.clone().request_screenshot(move |image| {
                        std::thread::spawn(move || {
                            reply.send(saved(&path, save_png(&image, &path)))
                        });
                    });
                });
            }
            // There is nothing to save.
            _ => {}
        }
    }

    /// `kinds` are the names and endings of the file types.
    fn save<E: Display>(
        self,
        name: &str,
        kinds: &[(&str, &str)],
        write: impl FnOnce(&Path) -> Result<(), E> + Send + 'static,
    ) {
        let named = self.dialog.clone().set_file_name(name);
        let dialog =
            kinds.iter().fold(named, |dialog, (kind, ending)| dialog.add_filter(*kind, &[ending]));
        self.then_write(dialog, |path, reply| {
            let result = write(&path);
            if result.is_ok() && is_fixture_name(&path) {
                reply.send(Action::Remember(path.clone()));
            }
            reply.send(saved(&path, result));
        });
    }

    fn then_write(
        self,
        dialog: AsyncFileDialog,
        write: impl FnOnce(PathBuf, Reply) + Send + 'static,
    ) {
        let (source, reading) = self.read.clone();
        self.then(dialog.save_file(), move |path, reply| {
            match ensure_not_referenced(&path, &source, &reading) {
                Ok(()) => write(path, reply),
                Err(refusal) => reply.send(Action::Fail(refusal.to_string())),
            }
        });
    }

    fn then(
        self,
        chosen: impl Future<Output = Option<rfd::FileHandle>> + Send + 'static,
        act: impl FnOnce(PathBuf, Reply) + Send + 'static,
    ) {
        let missing = "No file dialog could be shown. On Linux it needs a desktop portal or zenity; \
            dropping a file on the window opens it without one.";
        std::thread::spawn(move || {
            let start = Instant::now();
            match pollster::block_on(chosen) {
                Some(file) => act(file.into(), self.reply),
                None if start.elapsed() < NO_DIALOG => {
                    self.reply.send(Action::Fail(missing.into()))
                }
                None => {}
            }
        });
    }
}

fn use_shaders(side: Side, folder: PathBuf, reply: &Reply) {
    let news = format!("{side} is built from {}, and again on every save there.", folder.display());
    let settings = Settings { shaders: Some(folder), ..Settings::default() };
    reply.send(Action::Configure(side, SideRequest::Build(settings)));
    reply.send(Action::Inform(news));
}

fn saved(path: &Path, result: Result<(), impl Display>) -> Action {
    match result {
        Ok(()) => Action::Inform(format!("Saved {}", path.display())),
        Err(error) => Action::Fail(format!("{error:#}")),
    }
}

/// Writes a picture of the window, whole or not at all.
pub fn save_png(image: &ColorImage, path: &Path) -> anyhow::Result<()> {
    use image::codecs::png::{CompressionType, FilterType, PngEncoder};
    let rgb: Vec<u8> =
        image.pixels().iter().flat_map(|pixel| [pixel.r(), pixel.g(), pixel.b()]).collect();
    let [width, height] = image.resolution().map(|side| side as u32);
    formats::write_atomically(path, |writer| {
        let encoder =
            PngEncoder::new_with_quality(writer, CompressionType::Default, FilterType::Adaptive);
        encoder.write_image(&rgb, width, height, image::ExtendedColorType::Rgb8)
    })
}
