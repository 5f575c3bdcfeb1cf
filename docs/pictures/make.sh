#!/usr/bin/env bash
# Makes the manual's pictures from the sample. Run it through `./run pictures`.
set -euo pipefail
pictures=$(cd "$(dirname "$0")" && pwd)
PATH=$pictures/../../build:$PATH
project=$(mktemp -d)
trap 'rm -r "$project"' EXIT
cd "$project"
toonbake init . --quiet
toonbake build --quiet

draw() {
    toonbake preview "${@:2}" -o "$pictures/$1.png" --force --quiet
}

paper=(--background '#f4f0ea')
draw face toonbake.json --pass shadow --part face --only --sweep 16 --columns 8 --light 0,0 \
    --view 0,0 --size 110 --background '#8890b0'
toonbake face draw character.glb -o drawn.png --quiet
draw face-draw toonbake.json --face-map drawn.png --focus face --sweep 24 --columns 8 --light 0,10 \
    --view 0,0 --size 140x150 --zoom 1.4 "${paper[@]}"
for style in rembrandt soft flat; do
    toonbake face draw character.glb --style "$style" -o drawn.png --quiet
    draw "style-$style" toonbake.json --face-map drawn.png --focus face --light 72,10 --view 0,0 \
        --size 220 --zoom 1.4 "${paper[@]}"
done
toonbake convert out/face.png --size 64 -o small.png --quiet
toonbake convert small.png --size 512 --filter nearest -o jagged.png --quiet
toonbake face refine jagged.png --smooth auto -o smoothed.png --quiet
for map in jagged smoothed; do
    draw "face-$map" toonbake.json --face-map "$map.png" --part face --only --pass shadow \
        --light 60,0 --view 0,0 --size 220 --background '#8890b0'
done
tips=(out/character.glb --part hair --only --view '40,-12' --size 400 --outline-width 5 "${paper[@]}")
draw outline-before "${tips[@]}" --unbaked
draw outline-after "${tips[@]}"
toonbake normals character.glb -o normals.glb --quiet
head=(--focus hair --view '25,5' --light '100,15' --size 400 --zoom 1.2 --pass shadow
    --background '#8890b0')
draw normals-before character.glb "${head[@]}"
draw normals-after normals.glb "${head[@]}"
toonbake ramp relayout out/ramp.png --height 20 -o twenty.png --quiet
draw ramp-import twenty.png --careless all --size 200 "${paper[@]}"
draw skin out/skin.png --paint-lut out/paint.png --size 256 "${paper[@]}"
draw bands toonbake.json --pass band --size 256 "${paper[@]}"
toonbake lightmap bake character.glb --map lightmap --size 512 -o lightmaps --quiet
cat > lit.json <<'JSON'
{"preview": {"input": "character.glb", "materials": {"*": {"lightmap": "lightmaps/body.png"},
 "hair": {"lightmap": "lightmaps/hair.png"}, "role:eyes": {"lightmap": "lightmaps/eyes.png"},
 "face": {"lightmap": "lightmaps/face.png", "face-fixed-shadow": 1}}}}
JSON
front=(--light '10,10' --size 320 "${paper[@]}")
draw lightmap-before character.glb "${front[@]}"
draw lightmap-after lit.json "${front[@]}"
draw lines toonbake.json --part cloth --only --size 480x300 "${paper[@]}"
draw turntable toonbake.json --turntable 6 --columns 6 --size 146x200 "${paper[@]}"

toonbake ramp relayout out/ramp.png --height 160 -o "$pictures/ramp.png" --force --quiet
toonbake convert out/face.png --size 220 --depth 8 -o "$pictures/face-map.png" --force --quiet
cp out/skin.png "$pictures/skin-lut.png"
cp out/paint.png "$pictures/paint-lut.png"

# The README's pair: smooth shading from the normals with no line, and the finished project.
cat > plain.json <<'JSON'
{"preview": {"input": "character.glb", "look": "none", "pose": {"bones": {"neck": [0, 0, -5]}},
 "materials": {"*": {"model": "pbr", "outline": "none", "shadow-color": "#999"}}}}
JSON
portrait=(--view '10,3' --light '62,18' --size 420x480 "${paper[@]}")
draw before plain.json "${portrait[@]}"
draw after toonbake.json "${portrait[@]}"

# The tutorial's project, before and after the changes that it describes.
for role in face hair cloth; do
    draw "role-$role" character.glb --role "$role" --only --size 200 "${paper[@]}"
done
toonbake init heroine --from character.glb --quiet
toonbake build heroine --only face --only outline --quiet
draw tutorial-sweep heroine/toonbake.json --focus face --sweep 8 --columns 8 --size 128 "${paper[@]}"
close=(--focus face --light '55,20' --size 320 "${paper[@]}")
draw tutorial-built heroine/toonbake.json "${close[@]}"
materials=$(sed -n '/^"materials"/,/^},/p' "$pictures/../tutorial.md" | tr -d '\n')
sed -i -e 's/"face draw",/& "style": "soft",/' -e "s/\"preview\": {/& $materials/" heroine/toonbake.json
toonbake build heroine --only face --quiet
draw tutorial-changed heroine/toonbake.json "${close[@]}"
