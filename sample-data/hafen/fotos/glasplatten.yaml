id: foto-1893
datestamp: 2019-10-01
title: The inner harbour at low tide
creator: Hafenamt Nordersiel
description: Fishing boats lie on the mud in front of the customs house.
date: 1893
type: StillImage
format: Glass plate, 13 × 18 cm
coverage: Nordersiel
identifier: https://archive.example.org/items/foto-1893
rights: CC BY 4.0
---
id: foto-1898
datestamp: 2019-10-01
title: Unloading tea chests
creator: Hafenamt Nordersiel
description: Six dockers and a hand crane at the warehouse quay.
date: c. 1898
type: StillImage
format: Glass plate, 13 × 18 cm
coverage: Nordersiel
identifier: https://archive.example.org/items/foto-1898
rights: CC BY 4.0
---
id: foto-1902
datestamp: 2019-10-01
title: The tasting room
creator: Hafenamt Nordersiel
description: Rows of cups on a long table under a north window.
date: 1902
type: StillImage
format: Glass plate, 13 × 18 cm
coverage: Nordersiel
identifier: https://archive.example.org/items/foto-1902
rights: CC BY 4.0
---
id: foto-1906
datestamp: 2021-12-13
title: The broken dyke
creator: Hafenamt Nordersiel
description: Taken two days after the March storm surge.
date: 1906
type: StillImage
format: Glass plate, 13 × 18 cm
coverage: Nordersiel
identifier: https://archive.example.org/items/foto-1906
rights: CC BY 4.0
---
id: foto-1911
datestamp: 2021-12-13
title: Launch of the lifeboat
creator: Hafenamt Nordersiel
description: A crowd in Sunday clothes lines the slipway.
date: 1911
type: StillImage
format: Glass plate, 13 × 18 cm
coverage: Nordersiel
identifier: https://archive.example.org/items/foto-1911
rights: CC BY 4.0
---
id: foto-1924
datestamp: 2023-08-22
title: The steam dredger at work
creator: Hafenamt Nordersiel
description: The fairway is deepened to 3.5 m.
date: 1920s
type: StillImage
format: Glass plate, 13 × 18 cm
coverage: Nordersiel
identifier: https://archive.example.org/items/foto-1924
rights: CC BY 4.0
---
id: foto-1929
datestamp: 2023-08-22
title: Ice in the harbour mouth
creator: Hafenamt Nordersiel
description: Children walk out to the frozen-in ferry.
date: February 1929
type: StillImage
format: Glass plate, 13 × 18 cm
coverage: Nordersiel
identifier: https://archive.example.org/items/foto-1929
rights: CC BY 4.0
---
id: foto-1936
datestamp: 2025-09-03
title: The harbour from the air
creator: Hafenamt Nordersiel
description: The last view that shows the old sluice.
date: 1936
type: StillImage
format: Glass plate, 13 × 18 cm
coverage: Nordersiel
identifier: https://archive.example.org/items/foto-1936
rights: CC BY 4.0
