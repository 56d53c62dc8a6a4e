#!/usr/bin/env bash
# Loads exported pages in the headless browser given as $1, and checks what they show and how wide they are.
# Needs oitin on PATH.
set -euo pipefail
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
browser=("$1" --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
  --disable-component-update --disable-sync --allow-file-access-from-files "--user-data-dir=$scratch/profile")
[ "$(id -u)" != 0 ] || browser+=(--no-sandbox)

# A frame, because a headless window cannot be made as narrow as a phone.
cat >"$scratch/phone.html" <<'PAGE'
<!DOCTYPE html>
<meta charset="utf-8">
<iframe src="page.html" width="360" height="740" style="border: 0" onload="
  const page = contentDocument, root = page.documentElement;
  document.body.textContent = [
    root.scrollWidth > root.clientWidth ? 'too wide: ' + root.scrollWidth : 'fits a phone',
    page.scripts.length + ' scripts',
    contentWindow.performance.getEntriesByType('resource').length + ' requests',
    page.querySelectorAll('header svg circle').length > 0 ? 'has a map' : 'no map',
    page.body.innerText,
  ].join('; ');
"></iframe>
PAGE

shows() {
  local trip=$1 seen
  shift
  oitin convert "$trip" -o "$scratch/page.html"
  seen=$("${browser[@]}" --dump-dom "file://$scratch/phone.html" 2>/dev/null)
  for expected in "fits a phone; 0 scripts; 0 requests; has a map" "$@"; do
    if ! grep --quiet --fixed-strings -- "$expected" <<<"$seen"; then
      printf '%s does not show "%s":\n%s\n' "$trip" "$expected" "$seen" >&2
      exit 1
    fi
  done
  echo "$trip: fine"
}

shows examples/vancouver-tokyo.oitinerary.kdl "浅草寺 Sensō-ji" "15:20+1" "¥21,000 a night" "Choose 1 of 2"
shows examples/copenhagen-booked.oitinerary.kdl "Q7TM4X" "cancelled" "Deadlines"
sed "s|Livraria Lello|<script>alert(1)</script>$(printf 'W%.0s' {1..200})|" examples/porto-weekend.oitinerary.kdl >"$scratch/odd.kdl"
shows "$scratch/odd.kdl" "&lt;script&gt;alert(1)"
