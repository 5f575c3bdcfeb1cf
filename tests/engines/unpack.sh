#!/usr/bin/env bash
# unpack.sh godot|blender
# Prints the path of a program that starts Godot 4 or Blender 5. Debian stable has neither, so the
# first call unpacks Debian unstable's package into the user's cache, with every library that it
# needs. Nothing is installed, and root is not needed. Delete the folder to get a newer version.
set -euo pipefail

engine=${1:-}
software_gl=(libgl1 libglx-mesa0 libgl1-mesa-dri)
case $engine in
godot)
    software_vulkan=(libvulkan1 mesa-vulkan-drivers)
    opened_at_run_time=(libfontconfig1 libxcursor1 libxi6 libxinerama1 libxkbcommon0 libxrandr2)
    wanted=(godot "${software_gl[@]}" "${software_vulkan[@]}" "${opened_at_run_time[@]}")
    ;;
blender) wanted=(blender python3-numpy "${software_gl[@]}" libegl1 libegl-mesa0) ;;
*)
    echo "Usage: $0 godot|blender" >&2
    exit 2
    ;;
esac
home=${XDG_CACHE_HOME:-$HOME/.cache}/toonbake/engines/$engine

# Gives apt a state of its own in which nothing is installed, so that it downloads the C library too.
download() {
    local state=$1 mirror
    mirror=$(apt-get indextargets 'Label: Debian' | awk '$1 == "Repo-URI:" && !seen++ {print $2}')
    if [[ -z $mirror ]]; then
        echo "apt knows no Debian mirror: run apt-get update, or set ${engine^^} to the program." >&2
        return 1
    fi
    mkdir -p "$state/lists/partial" "$state/archives/partial"
    : >"$state/installed"
    printf '%s\n' 'Types: deb' "URIs: $mirror" 'Suites: unstable' 'Components: main' \
        'Signed-By: /usr/share/keyrings/debian-archive-keyring.gpg' >"$state/unstable.sources"
    cat >"$state/apt.conf" <<SETTINGS
Dir::Cache "$state";
Dir::State::Lists "$state/lists";
Dir::State::Status "$state/installed";
Dir::Etc::SourceList "/dev/null";
Dir::Etc::SourceParts "$state";
APT::Install-Recommends "false";
APT::Sandbox::User "$(id -un)";
SETTINGS
    apt-get -qq -c "$state/apt.conf" update --error-on=any
    apt-get -qq -c "$state/apt.conf" install --download-only "${wanted[@]}"
}

# The launcher runs the engine through the unpacked loader, since the system's may be too old.
print_launcher() {
    cat <<'SCRIPT'
#!/usr/bin/env bash
home=$(dirname "$(realpath "$0")")
engine=$(basename "$0")
usr=$home/files/usr
lib=$(dirname "$usr"/lib/*/libc.so.6)
libraries=$lib:$usr/lib
for private in blas lapack libproxy openblas-pthread pulseaudio; do
    libraries+=:$lib/$private
done
export XDG_CACHE_HOME=$home/user XDG_CONFIG_HOME=$home/user XDG_DATA_HOME=$home/user
export LIBGL_DRIVERS_PATH=$lib/dri __EGL_VENDOR_LIBRARY_DIRS=$usr/share/glvnd/egl_vendor.d
if [[ $engine == godot ]]; then
    VK_DRIVER_FILES=$(echo "$usr"/share/vulkan/icd.d/lvp_icd*.json)
    export VK_DRIVER_FILES
else
    data=$usr/share/blender
    export BLENDER_SYSTEM_RESOURCES=$data BLENDER_SYSTEM_PYTHON=$usr
    export BLENDER_SYSTEM_SCRIPTS=$data/scripts BLENDER_SYSTEM_DATAFILES=$data/datafiles
    export PYTHONHOME=$usr PYTHONPATH=$usr/lib/python3/dist-packages
    set -- --python-use-system-env "$@"
fi
exec "$lib"/ld-linux*.so.? --library-path "$libraries" "$usr/bin/$engine" "$@"
SCRIPT
}

# The launcher comes last, so an unpacking that was cut short starts again.
if [[ ! -x $home/$engine ]]; then
    echo "Unpacking $engine in $home" >&2
    rm -rf "$home/files"
    download "$home/apt" >&2
    for package in "$home"/apt/archives/*.deb; do
        dpkg-deb --extract "$package" "$home/files"
    done
    rm -rf "$home/apt"
    print_launcher >"$home/$engine"
    chmod +x "$home/$engine"
fi
echo "$home/$engine"
