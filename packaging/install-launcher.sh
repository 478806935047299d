#!/bin/sh
# Adds this bundle, where it now lies, to the desktop's list of applications.
set -eu
folder=$(cd "$(dirname "$0")" && pwd)
applications="${XDG_DATA_HOME:-$HOME/.local/share}/applications"
mkdir -p "$applications"
escaped=$(printf '%s' "$folder" | sed 's/[&|\\]/\\&/g')
sed "s|@FOLDER@|$escaped|g" "$folder/bodyaware-studio.desktop" > "$applications/bodyaware-studio.desktop"
echo "Added $applications/bodyaware-studio.desktop"
