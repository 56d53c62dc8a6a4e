# The first two build oitin with cargo. The other two use the oitin that is on PATH.
- id: oitin-validate
  name: oitin validate
  description: Check Open Itinerary files
  entry: oitin validate
  language: rust
  files: \.oitinerary\.(kdl|json)$
  require_serial: true
- id: oitin-fmt
  name: oitin fmt
  description: Lay Open Itinerary KDL out
  entry: oitin fmt
  language: rust
  files: \.oitinerary\.kdl$
  require_serial: true
- id: oitin-validate-system
  name: oitin validate
  description: Check Open Itinerary files with the installed oitin
  entry: oitin validate
  language: system
  files: \.oitinerary\.(kdl|json)$
  require_serial: true
- id: oitin-fmt-system
  name: oitin fmt
  description: Lay Open Itinerary KDL out with the installed oitin
  entry: oitin fmt
  language: system
  files: \.oitinerary\.kdl$
  require_serial: true
