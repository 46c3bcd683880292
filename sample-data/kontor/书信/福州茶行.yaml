# The folder's name is no legal setSpec, so it gets one, and stays as the set's name.
- id: fuzhou-1862
  datestamp: 2020-06-18T02:00:00Z
  名称:
    - {value: 福州茶行致北海商号函, lang: zh-Hans}
    - {value: Letter from a Fuzhou tea hong, lang: en}
  创作者: 福州茶行
  描述: 告知本年头春工夫茶已到埠，共三百箱，请速定价。
  主题: [茶叶贸易, 福州]
  date: 1862
  type: Text
  language: 中文
  identifier: https://archive.example.org/items/fuzhou-1862
  rights: http://creativecommons.org/publicdomain/mark/1.0/
- id: fuzhou-1866
  datestamp: 2020-06-18T02:00:00Z
  名称:
    - {value: 武夷小种茶价单, lang: zh-Hans}
    - {value: Price list for Wuyi souchong, lang: en}
  创作者: 福州茶行
  描述: 列小种、工夫、乌龙各等茶价，以银两计。
  主题: [茶叶贸易, 福州]
  date: 1866年5月
  type: Text
  language: 中文
  identifier: https://archive.example.org/items/fuzhou-1866
  rights: http://creativecommons.org/publicdomain/mark/1.0/
- id: fuzhou-1871
  datestamp: 2020-06-18T02:00:00Z
  名称:
    - {value: 罗星塔装船清单, lang: zh-Hans}
    - {value: Loading list from the Pagoda Anchorage, lang: en}
  创作者: 福州茶行
  描述: 记驳船六艘所运茶箱的数目与唛头。
  主题: [茶叶贸易, 福州]
  date: 1871
  type: Text
  language: 中文
  identifier: https://archive.example.org/items/fuzhou-1871
  rights: http://creativecommons.org/publicdomain/mark/1.0/
- id: fuzhou-1878
  datestamp: 2022-10-10T06:30:00Z
  名称:
    - {value: 茶箱招牌纸样, lang: zh-Hans}
    - {value: Sample labels for tea chests, lang: en}
  创作者: 福州茶行
  描述: 木版套印招牌纸十二种，附英文译名。
  主题: [茶叶贸易, 福州]
  date: 1878
  type: Text
  language: 中文
  identifier: https://archive.example.org/items/fuzhou-1878
  rights: http://creativecommons.org/publicdomain/mark/1.0/
- id: fuzhou-1885
  datestamp: 2022-10-10T06:30:00Z
  名称:
    - {value: 仓前山栈房租约, lang: zh-Hans}
    - {value: Lease of a warehouse at Cangqianshan, lang: en}
  创作者: 福州茶行
  描述: 租期十年，载明修缮与防火之责。
  主题: [茶叶贸易, 福州]
  date: 1885
  type: Text
  language: 中文
  identifier: https://archive.example.org/items/fuzhou-1885
  rights: http://creativecommons.org/publicdomain/mark/1.0/
- id: fuzhou-1899
  datestamp: 2025-01-29T00:00:00Z
  名称:
    - {value: 新年贺帖, lang: zh-Hans}
    - {value: New Year greeting, lang: en}
  创作者: 福州茶行
  描述: 红纸贺帖一件，兼告茶行迁址。
  主题: [茶叶贸易, 福州]
  date: 1899
  type: Text
  language: 中文
  identifier: https://archive.example.org/items/fuzhou-1899
  rights: http://creativecommons.org/publicdomain/mark/1.0/
