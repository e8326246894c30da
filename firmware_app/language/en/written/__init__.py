"""How English documents write things, and how their facts are made into sentences.

Start at `reader`. The folder goes from whole documents down to single words:

- `layout` and `wrapping` find the headings, lists and tables that were typed by hand. `cards`
  puts a web page's cards together again, and `remarks` knows its links and small print.
- `sections` reads what stands under a heading, through `prose`, `lists`, `lines` and `tables`.
  `context` is what the headings above say about it.
- `events`, `hours`, `prices`, `places`, `labels`, `questions` and `bans` each know one kind of
  fact, and `columns` knows which kind a column's name or a line's label stands for.
- `schedule` works out when, from `dates`, `weekdays` and `times`.
- `grammar`, `subjects`, `pronouns`, `nouns` and `verbs` are the grammar that all of them share.
"""
