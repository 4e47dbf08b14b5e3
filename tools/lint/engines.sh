# shellcheck shell=bash
# C# and GDScript are held to their compilers' warnings, and Lua to luacheck and LuaLS.
need lua-check mono-mcs godot3-server
git ls-files '*.lua' | xargs luacheck --quiet

scratch=$(mktemp -d)
mcs -unsafe -warn:4 -warnaserror -out:"$scratch/Cases.exe" client/bindings/csharp/*.cs \
    client/bindings/csharp/Unity/*.cs tools/lint/UnityStandIn.cs tests/engines/cases/Cases.cs

cp -r client/bindings/godot/addons client/examples/godot/main.gd tests/engines/cases/cases.gd "$scratch"
printf '[debug]\ngdscript/warnings/%s\ngdscript/warnings/%s\n' \
    treat_warnings_as_errors=true exclude_addons=false >"$scratch/project.godot"
for script in "$scratch"/*.gd "$scratch"/addons/camsync/*.gd; do
    if ! report=$(HOME=$scratch godot3-server --path "$scratch" --check-only \
        -s "${script#"$scratch"/}" 2>&1) || [[ $report == *"SCRIPT ERROR"* ]]; then
        echo "$report" >&2
        exit 1
    fi
done

# Debian has no LuaLS; conda-forge has.
luals=$ROOT/build/luals/bin/lua-language-server
if [[ ! -x $luals ]] && command -v micromamba >/dev/null; then
    micromamba create -qy -p "$ROOT/build/luals" -c conda-forge lua-language-server=3.17 >&2
fi
if [[ -x $luals ]]; then
    "$luals" --check=client --checklevel=Warning --configpath="$ROOT/.luarc.json" \
        --logpath="$scratch/log" --metapath="$scratch/meta"
else
    echo "Lua's types were not checked: that takes micromamba" >&2
fi
rm -r "$scratch"
