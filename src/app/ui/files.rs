//! File dialogs and saving. Both run off the UI thread and answer with an action.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use egui::{ColorImage, Context};
use image::ImageEncoder;
use rfd::AsyncFileDialog;

use super::command::Action;
use super::side::Side;
use super::state::State;
use super::work::SideRequest;
use crate::app::source::{self, EXTENSIONS, Source, SourceError};
use crate::app::{Fixture, Settings, shaders};
use crate::oracle::lbvh;

/// rfd reports a missing dialog as a cancelled one, but nobody cancels this quickly.
const NO_DIALOG: Duration = Duration::from_millis(250);

/// What a path is wanted for.
#[derive(Clone, Copy, Debug)]
pub enum Purpose {
    Source,
    Dump(Side),
    Shaders(Side),
    SaveInstances,
    SaveTree,
    SaveExpected,
    SaveFixture,
    ExportShaders(Side),
    Screenshot,
}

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

    /// What is saved is what the window holds now, whatever happens while the dialog is open.
    pub fn browse(&self, context: &Context, purpose: Purpose, state: &State) {
        let reply = self.reply(context);
        let mut dialog = AsyncFileDialog::new();
        if let Some(folder) = state.preferences.recent.first().and_then(|file| file.parent()) {
            dialog = dialog.set_directory(folder);
        }
        let save = |name: &str, kinds: &[(&str, &str)]| {
            let with_kind = |dialog: AsyncFileDialog, (kind, ending): &(&str, &str)| {
                dialog.add_filter(*kind, &[ending])
            };
            kinds.iter().fold(dialog.clone().set_file_name(name), with_kind).save_file()
        };
        match purpose {
            Purpose::Source => {
                let dialog = dialog.add_filter("Scenes, tables, dumps and fixtures", &EXTENSIONS);
                let chosen = dialog.add_filter("All files", &["*"]).pick_file();
                then(chosen, reply, |path| Some(Action::Open(Source::File(path))));
            }
            Purpose::Dump(side) => {
                then(dialog.set_title("Open a tree dump").pick_file(), reply, move |path| {
                    Some(Action::Configure(side, SideRequest::Dump(path)))
                })
            }
            Purpose::Shaders(side) => {
                then(dialog.set_title("Shader folder").pick_folder(), reply, move |path| {
                    Some(use_shaders(side, path))
                })
            }
            Purpose::SaveInstances => {
                let Some(instances) = state.session.scene().map(|scene| scene.instances.clone())
                else {
                    return;
                };
                then(
                    save("instances.csv", &[("CSV", "csv"), ("JSON", "json")]),
                    reply,
                    move |path| Some(saved(&path, source::save_instances(&instances, &path))),
                );
            }
            Purpose::SaveTree => {
                let Some(tlas) = state.tree(state.focus).map(|tree| tree.survey.tlas().clone())
                else {
                    return;
                };
                then(
                    save("tree.tlas", &[("Tree bytes", "tlas"), ("OBJ lines", "obj")]),
                    reply,
                    move |path| Some(saved(&path, source::save_tree(&tlas, &path))),
                );
            }
            Purpose::ExportShaders(side) => then(
                dialog.set_title("An empty folder for the shaders").pick_folder(),
                reply,
                move |path| {
                    Some(shaders::export(&path).map_or_else(
                        |error| Action::Fail(error.to_string()),
                        |_| use_shaders(side, path),
                    ))
                },
            ),
            Purpose::SaveExpected => {
                let Some(scene) = state.session.scene().cloned() else { return };
                then(save("expected.tlas", &[("Tree bytes", "tlas")]), reply, move |path| {
                    Some(saved(&path, source::save_tree(&lbvh::build(&scene.instances), &path)))
                });
            }
            Purpose::SaveFixture => {
                let Some(tree) = state.tree(state.focus).cloned() else { return };
                then(
                    save(&format!("failure{}", Fixture::SUFFIX), &[("Fixture", "json")]),
                    reply,
                    move |path| Some(saved(&path, Fixture::of(&tree).save(&path))),
                );
            }
            Purpose::Screenshot => {
                let later = reply.clone();
                then(save("tlascope.png", &[("PNG", "png")]), reply, move |path| {
                    later.context.clone().request_screenshot(move |image| {
                        std::thread::spawn(move || {
                            later.send(saved(&path, save_png(&image, &path)))
                        });
                    });
                    None
                });
            }
        }
    }
}

fn then(
    chosen: impl Future<Output = Option<rfd::FileHandle>> + Send + 'static,
    reply: Reply,
    act: impl FnOnce(PathBuf) -> Option<Action> + Send + 'static,
) {
    std::thread::spawn(move || {
        let start = Instant::now();
        let action = match pollster::block_on(chosen) {
            Some(file) => act(file.into()),
            None => (start.elapsed() < NO_DIALOG).then(|| Action::Fail("No file dialog could be shown. On Linux it needs a desktop portal or zenity; dropping a file on the window opens it without one.".into())),
        };
        action.into_iter().for_each(|action| reply.send(action));
    });
}

fn use_shaders(side: Side, folder: PathBuf) -> Action {
    Action::Configure(
        side,
        SideRequest::Build(Settings { shaders: Some(folder), ..Settings::default() }),
    )
}

fn saved(path: &Path, result: Result<(), impl ToString>) -> Action {
    match result {
        Ok(()) => Action::Inform(format!("Saved {}", path.display())),
        Err(error) => Action::Fail(error.to_string()),
    }
}

/// Writes a picture of the window, whole or not at all.
pub fn save_png(image: &ColorImage, path: &Path) -> Result<(), SourceError> {
    use image::codecs::png::{CompressionType, FilterType, PngEncoder};
    let rgb: Vec<u8> =
        image.pixels().iter().flat_map(|pixel| [pixel.r(), pixel.g(), pixel.b()]).collect();
    let [width, height] = image.resolution().map(|side| side as u32);
    source::write_atomically(path, |writer| {
        let encoder =
            PngEncoder::new_with_quality(writer, CompressionType::Default, FilterType::Adaptive);
        encoder.write_image(&rgb, width, height, image::ExtendedColorType::Rgb8)
    })
}
