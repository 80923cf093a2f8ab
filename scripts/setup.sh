# shellcheck shell=bash
# Sourced by the other scripts. On Debian and Ubuntu it installs what they lack; elsewhere, nothing.

set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck disable=SC2034
manifest=$root/Cargo.toml
missing=()

fail() {
    echo "${0##*/}: $*" >&2
    exit 1
}

need_packages() {
    local package
    for package; do
        [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
            missing+=("$package")
    done
}

# need_command COMMAND PACKAGE...
need_command() {
    command -v "$1" >/dev/null || need_packages "${@:2}"
}

has_vulkan_driver() {
    local folder
    [[ -n ${VK_DRIVER_FILES:-}${VK_ICD_FILENAMES:-} ]] && return
    for folder in /etc /usr/share /usr/local/share "${XDG_DATA_HOME:-${HOME:-}/.local/share}"; do
        compgen -G "$folder/vulkan/icd.d/*.json" >/dev/null && return
    done
    return 1
}

# A linker, a Vulkan driver, the libraries that the window loads, and file dialogs.
need_program() {
    command -v cargo >/dev/null || fail "cargo is not on PATH: install Rust first"
    need_command cc gcc libc6-dev
    need_packages libvulkan1 libx11-6 libx11-xcb1 libxcursor1 libxi6 libxkbcommon0 \
        libxkbcommon-x11-0 libwayland-client0
    has_vulkan_driver || need_packages mesa-vulkan-drivers
    need_command zenity zenity
}

need_virtual_display() {
    need_command xvfb-run xvfb
    need_command xauth xauth
    need_command xdotool xdotool
}

install_missing() {
    ((${#missing[@]})) && [[ -f /etc/debian_version ]] || return 0
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q)
    echo "Installing what is missing: ${missing[*]}" >&2
    if ((EUID != 0)); then
        command -v sudo >/dev/null || fail "there is no sudo; as root, run: apt-get install ${missing[*]}"
        apt=(sudo "${apt[@]}")
    fi
    # One unreachable source fails the update, and need not stop the install.
    "${apt[@]}" update >&2 || true
    "${apt[@]}" install --yes --no-install-recommends "${missing[@]}" >&2
    missing=()
}

# The program for a check to run: $TLASCOPE, or else a build of this checkout.
tlascope_binary() {
    if [[ -n ${TLASCOPE:-} ]]; then
        echo "$TLASCOPE"
    else
        # Asking for a test too gives the tests' features, so no dependency is compiled twice.
        cargo build --manifest-path "$manifest" --bin tlascope --test architecture \
            --message-format json-render-diagnostics |
            sed -n 's|.*"executable":"\([^"]*/tlascope\)".*|\1|p'
    fi
}
