//! Everything that the user can ask for. One table feeds the menus, the shortcuts, the tooltips and
//! the shortcut sheet.

use egui::{Key, KeyboardShortcut, Modifiers};

use super::model::{ImportField, SideRequest, TreeImport};
use super::preferences::{ColourBy, Histogram, Tab, ViewportMode};
use super::side::{Side, SideNode};
use crate::case::{Source, SourceOptions};
use crate::oracle::Finding;
use crate::run::Primitive;
use crate::tlas::Ray;
use crate::viz::Show;

/// A request that carries a value.
#[derive(Clone, Debug)]
pub enum Action {
    Run(Command),
    Open(Source),
    Read(Box<SourceOptions>),
    /// Opens the import dialog for a side, on these nodes or on the open dump.
    StartImport(Side, Option<std::path::PathBuf>),
    EditImport(Box<TreeImport>),
    FillImport(ImportField, std::path::PathBuf),
    Import,
    Count(u32),
    Configure(Side, SideRequest),
    Rebuild(Side),
    /// Asks for a path, and then puts it to this purpose.
    Browse(Purpose),
    Select(SideNode),
    /// Selects a node and flies to it.
    Reveal(SideNode),
    ShowFinding(Side, Box<Finding>),
    Show(Show),
    Depths([u32; 2]),
    ToggleDepth(u32),
    CheckPrimitive(Option<(Primitive, u32)>),
    RaceBuilds(u32),
    ColourBy(ColourBy),
    Histogram(Histogram),
    Mode(ViewportMode),
    /// Opens the ray inspector on a ray through a side's tree.
    Inspect(Side, Ray),
    GoToStep(usize),
    GateRays(u32),
    StackSize(u32),
    PlayTo(u32),
    MotionSeed(u64),
    OpenTab(Tab),
    OpenDialog(Dialog),
    /// Adds a file to the recent ones.
    Remember(std::path::PathBuf),
    Inform(String),
    Fail(String),
    Dismiss,
}

/// What a path is wanted for.
#[derive(Clone, Debug)]
pub enum Purpose {
    Source,
    Dump(Side),
    Import(ImportField),
    SaveLayout,
    Shaders(Side),
    SaveInstances,
    SaveTree,
    SaveExpected,
    SaveFixture,
    ExportShaders(Side),
    Screenshot,
}

/// A window over the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dialog {
    Shortcuts,
    ImportOptions,
    ImportTree,
    Program(Side),
}

impl From<Command> for Action {
    fn from(command: Command) -> Self {
        Self::Run(command)
    }
}

pub struct Spec {
    pub name: &'static str,
    pub shortcut: Option<KeyboardShortcut>,
    pub help: &'static str,
}

/// A menu's name, and its commands in groups.
pub type Menu = (&'static str, &'static [&'static [Command]]);

macro_rules! commands {
    ($($menu:literal $({ $($command:ident $name:literal $([$modifiers:ident $key:ident])? $help:literal;)* })*)*) => {
        /// A request that needs nothing but its name.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Command {
            $($($($command,)*)*)*
        }

        pub const MENUS: &[Menu] = &[$(($menu, &[$(&[$(Command::$command),*]),*])),*];

        impl Command {
            pub fn spec(self) -> Spec {
                match self {
                    $($($(Self::$command => Spec {
                        name: $name,
                        shortcut: None$(.or(Some(KeyboardShortcut::new($modifiers, Key::$key))))?,
                        help: $help,
                    },)*)*)*
                }
            }
        }
    };
}

const KEY: Modifiers = Modifiers::NONE;
const CTRL: Modifiers = Modifiers::COMMAND;

commands! {
    "File" {
        Open "Open…" [CTRL O] "Opens a scene, a table of boxes, a tree dump or a fixture.";
        Reload "Reload" [KEY F5] "Reads the source and the shaders again, and rebuilds both sides.";
        ImportTree "Import a tree…" [CTRL T] "Opens any builder's nodes, through a preset or a layout of your own.";
        ImportOptions "Import options…" [CTRL I] "Says how scenes and raw boxes are read.";
    } {
        SaveInstances "Save instances…" [CTRL S] "Writes the boxes as CSV or JSON, bit for bit.";
        SaveTree "Save tree…" [CTRL E] "Writes the tree in focus as .tlas bytes, or as OBJ lines.";
        Screenshot "Save screenshot…" [CTRL P] "Writes the whole window as a PNG file.";
    } {
        Quit "Quit" [CTRL Q] "Closes the window.";
    }
    "View" {
        ShowA "Show A" [KEY Num1] "Shows tree A alone.";
        ShowB "Show B" [KEY Num2] "Shows tree B alone.";
        Split "Split" [KEY Num3] "Shows both trees side by side, through one camera.";
        Overlay "Overlay" [KEY Num4] "Shows the nodes of both trees in one picture.";
        Flip "Flip A and B" [KEY Space] "Puts the other tree in focus. The camera stays.";
    } {
        NextColouring "Next colouring" [KEY C] "Colours the boxes by the next quantity.";
        NextHistogram "Next histogram" "Counts leaves by depth, leaves by size, or nodes by their children.";
        LeavesOnly "Leaves only" [KEY L] "Hides the internal nodes.";
        Isolate "Isolate the subtree" [KEY I] "Hides everything that is not under the selected node.";
        MortonCurve "Morton curve" [KEY M] "Joins the centres of the leaves in the tree's order.";
        Grid "Ground grid" [KEY G] "Shows a grid under the scene.";
    } {
        HexBounds "Bounds in hex" [KEY H] "Shows the stored bits of the selected node's bounds.";
        DifferencesOnly "Differences only" "Leaves the nodes that are the same out of the topology table.";
        AgainstOracle "Against the oracle" "Makes B the CPU oracle, which a GPU tree must equal index for index.";
    } {
        Panes "Panes" [CTRL B] "Shows the panes around the viewport.";
        LightTheme "Light theme" [KEY T] "Switches between the dark and the light theme.";
    }
    "Camera" {
        FrameAll "Frame all" [KEY Home] "Fits the whole tree in the viewport.";
        FrameSelection "Frame the selection" [KEY F] "Fits the selected node in the viewport.";
    } {
        ViewX "Look along X" [KEY X] "Looks down the x axis, or back up it.";
        ViewY "Look along Y" [KEY Y] "Looks down the y axis, or back up it.";
        ViewZ "Look along Z" [KEY Z] "Looks down the z axis, or back up it.";
    } {
        Orthographic "Orthographic" [KEY O] "Draws without perspective.";
        ZUp "Z is up" [KEY U] "Takes z for the vertical, in place of y.";
    }
    "Go" {
        NextCount "One more instance" [KEY Period] "Adds a row. The others stay as they are.";
        PreviousCount "One instance fewer" [KEY Comma] "Drops the last row.";
        NextEdge "Next edge case" [KEY CloseBracket] "Raises N to where builders break: 0 to 3, around a power of two, or around a tile or path boundary.";
        PreviousEdge "Previous edge case" [KEY OpenBracket] "Lowers N to the edge case before.";
    } {
        Parent "Parent" [KEY ArrowLeft] "Selects the parent.";
        Child "First child" [KEY ArrowRight] "Selects the first child, or the root if nothing is selected.";
        PreviousSibling "Previous sibling" [KEY ArrowUp] "Selects the child of the parent that comes before this one.";
        NextSibling "Next sibling" [KEY ArrowDown] "Selects the child of the parent that comes after this one.";
        GoTo "Node or row…" [CTRL G] "Selects a node by its index, or the leaf that holds a row.";
        Deselect "Deselect" [KEY Escape] "Selects no node and no ray.";
    } {
        NextDifference "Next difference" [KEY N] "Flies to the next node in which A and B differ.";
        PreviousDifference "Previous difference" [KEY P] "Flies to the previous node in which A and B differ.";
    } {
        Cancel "Cancel work" [CTRL Period] "Gives up the loading, building and timing that is under way.";
    }
    "Rays" {
        NextMode "Next mode" [KEY R] "Goes from the boxes to a traced picture, and through the heatmaps.";
        Gate "Run the A/B gate" "Sends the same primary, shadow and random rays through both trees, and some against brute force.";
    } {
        PreviousStep "Previous step" [KEY J] "Takes the inspected ray's walk one step back.";
        NextStep "Next step" [KEY K] "Takes the inspected ray's walk one step on.";
        StepAside "Ray from the side" "Turns the camera, since a ray is a point to the eye that cast it.";
        AnyHit "Any hit" "Ends the inspected walk at its first hit, as a shadow ray's ends.";
    } {
        Play "Play" [KEY V] "Sets the scene in motion, or pauses it.";
        NextFrame "Next frame" [KEY B] "Moves the scene on by one frame.";
        Rewind "Rewind" "Goes back to the still scene.";
        JudgeEveryFrame "Judge every frame" "Waits for each frame's verdict, so that playback stops on the very first bad one.";
    }
    "Debug" {
        Sweep "Sweep" [KEY F6] "Checks the builder in focus on every generator at every edge N.";
        HuntRace "Hunt for a race" [KEY F7] "Builds the tree in focus many times over poisoned memory, and keeps the first wrong one.";
        Shrink "Shrink" [KEY F8] "Cuts the failing case in focus down, and opens the result. Cancel keeps the best so far.";
    } {
        SaveFixture "Save fixture…" "Writes the case in focus, with its findings, as a self-contained .case.json file.";
        SaveExpected "Save the expected tree…" "Writes the oracle's bytes for these instances, for another test suite.";
    } {
        ExportShaders "Edit the shaders…" "Writes the built-in WGSL into a folder, and builds the side in focus from it on every save.";
        UnboundedLoops "Unbounded loops" "Compiles your shaders without the loop budget, which costs time and can hide a race. An endless loop then hangs the GPU.";
    }
    "Help" {
        Shortcuts "Shortcuts" [KEY F1] "Lists every key and gesture.";
    }
}

impl Command {
    /// Its shortcut as this platform writes it, or nothing.
    pub fn shortcut_text(self, context: &egui::Context) -> String {
        match self.spec().shortcut {
            Some(KeyboardShortcut { modifiers: KEY, logical_key }) => match logical_key {
                Key::ArrowLeft => "←".into(),
                Key::ArrowRight => "→".into(),
                Key::ArrowUp => "↑".into(),
                Key::ArrowDown => "↓".into(),
                Key::Period | Key::Comma => logical_key.name().into(),
                key => key.symbol_or_name().into(),
            },
            Some(shortcut) => context.format_shortcut(&shortcut),
            None => String::new(),
        }
    }

    /// The commands whose keys were pressed. Plain keys belong to a field or a menu while one is active.
    pub fn pressed(context: &egui::Context) -> Vec<Self> {
        let keys_are_taken = context.egui_wants_keyboard_input()
            || egui::Popup::is_any_open(context)
            || context.memory(|memory| memory.top_modal_layer().is_some());
        let mut pressed = Vec::new();
        context.input_mut(|input| {
            input.events.retain(|event| {
                let egui::Event::Key { key, modifiers, pressed: true, .. } = event else {
                    return true;
                };
                let is_meant = |shortcut: KeyboardShortcut| {
                    shortcut.logical_key == *key
                        && modifiers.matches_logically(shortcut.modifiers)
                        && !(keys_are_taken && shortcut.modifiers == KEY)
                };
                let command =
                    Self::all().find(|command| command.spec().shortcut.is_some_and(is_meant));
                pressed.extend(command);
                command.is_none()
            });
        });
        pressed
    }

    /// The command with this name in the menus, in any letter case and with any separators.
    pub fn named(name: &str) -> Result<Self, String> {
        let letters =
            |name: &str| name.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "");
        let needs_a_user = |command: &Self| {
            matches!(
                command,
                Self::Open
                    | Self::SaveInstances
                    | Self::SaveTree
                    | Self::SaveFixture
                    | Self::SaveExpected
                    | Self::ExportShaders
                    | Self::Screenshot
                    | Self::Play
                    | Self::Quit
            )
        };
        let usable = || Self::all().filter(|command| !needs_a_user(command));
        usable().find(|command| letters(command.spec().name) == letters(name)).ok_or_else(|| {
            let names: Vec<_> =
                usable().map(|command| command.spec().name.trim_end_matches('…')).collect();
            format!("the commands are: {}", names.join(", "))
        })
    }

    fn all() -> impl Iterator<Item = Self> {
        MENUS.iter().flat_map(|(_, groups)| groups.iter().copied().flatten()).copied()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_commands_share_a_shortcut() {
        let shortcuts: Vec<_> =
            Command::all().filter_map(|command| command.spec().shortcut).collect();
        for (place, shortcut) in shortcuts.iter().enumerate() {
            assert!(!shortcuts[..place].contains(shortcut), "{shortcut:?}");
        }
    }
}
