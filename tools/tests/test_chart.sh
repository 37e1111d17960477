#!/usr/bin/env bash
# scripts/chart.py. Usage: test_chart.sh SOURCE_FOLDER
chart=$1/scripts/chart.py
# shellcheck source=tools/tests/expect.sh
source "$(dirname "$0")/expect.sh"

cat >times.json <<'END'
{"title": "a & b", "mode": "f16", "device": "D", "platform": "P", "driver": "1", "snn_version": "1", "tuned": true,
 "cudnn_version": "9.1", "clblast_version": "1.5", "layers": [
  {"name": "first", "count": 3, "microseconds": {"snn": 10, "untuned": 1, "cudnn": 20, "clblast": 90}},
  {"name": "second", "count": 1, "microseconds": {"snn": 20, "untuned": 1, "cudnn": 15, "clblast": null}}
], "total_microseconds": {"snn": 50, "untuned": 4, "cudnn": 75, "clblast": null}}
END
run 0 "$chart" times.json chart.svg
run 0 cat chart.svg
has stdout '>a &amp; b, f16: ratio 1.50<'
has stdout '>cuDNN 9.1: 75 µs in all<'
has stdout '>first ×3<'
has stdout '"#b3261e">0.75<'
# The longest bar fills the axis, and the others are to scale.
has stdout 'width="510.0" height="8" fill="#e69f00"'
has stdout 'width="255.0" height="8" fill="#1a66c2"'

refuses 1 'no total for clblast, only for cudnn' "$chart" times.json chart.svg --peer clblast
refuses 1 'absent.json: No such file' "$chart" absent.json chart.svg
echo '{"benchmarks": []}' >other.json
refuses 1 'not what snn-compare --json writes' "$chart" other.json chart.svg
