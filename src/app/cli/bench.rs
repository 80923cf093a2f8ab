//! `tlascope bench`.

#[derive(Debug, clap::Args)]
pub(super) struct Args {}

pub(super) fn run(_: &Args) -> anyhow::Result<()> {
    anyhow::bail!("`bench` is not built yet")
}
