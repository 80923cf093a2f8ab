//! The window on a display.

use std::sync::Arc;

use egui_wgpu::{WgpuConfiguration, WgpuSetup, WgpuSetupCreateNew};

use super::{Launch, Window};
use crate::gpu::{Gpu, LimitTier};

const APP_ID: &str = "tlascope";

/// Opens the window, and returns when it is closed.
pub fn open(launch: &Launch) -> anyhow::Result<()> {
    let icon = eframe::icon_data::from_png_bytes(include_bytes!("../../assets/icon.png"))?;
    let viewport = egui::ViewportBuilder::default()
        .with_app_id(APP_ID)
        .with_icon(icon)
        .with_inner_size([1600.0, 960.0])
        .with_min_inner_size([1024.0, 600.0]);
    let options = eframe::NativeOptions {
        viewport,
        wgpu_options: device(None),
        dithering: false,
        ..Default::default()
    };
    let shrunk_folder = eframe::storage_dir(APP_ID).map(|folder| folder.join("shrunk"));
    let launch = &Launch { shrunk_folder, ..launch.clone() };
    let start =
        |creation: &eframe::CreationContext<'_>| Ok(Box::new(Window::new(creation, launch)?) as _);
    eframe::run_native(APP_ID, options, Box::new(start))
        .map_err(|error| anyhow::anyhow!("the window could not open: {error}"))
}

/// The device that draws. It asks only for what its adapter has, so any adapter will do.
pub(super) fn device(adapter: Option<String>) -> WgpuConfiguration {
    let choose = move |adapters: &[wgpu::Adapter], surface: Option<&wgpu::Surface<'_>>| {
        let presents = |adapter: &&wgpu::Adapter| {
            surface.is_none_or(|surface| adapter.is_surface_supported(surface))
        };
        let usable: Vec<_> = adapters.iter().filter(presents).cloned().collect();
        Gpu::choose_adapter(&usable, adapter.as_deref()).cloned().map_err(|error| error.to_string())
    };
    let setup = WgpuSetupCreateNew {
        native_adapter_selector: Some(Arc::new(choose)),
        device_descriptor: Arc::new(|adapter| Gpu::request(adapter, LimitTier::Adapter)),
        ..WgpuSetupCreateNew::without_display_handle()
    };
    WgpuConfiguration { wgpu_setup: WgpuSetup::CreateNew(setup), ..Default::default() }
}
