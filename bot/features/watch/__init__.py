"""/watch: subscriptions, and the announcements that they get.

The commands make and remove a `Subscription`: `words` -> `answers` (with `store`) -> `value` -> `reply`.

The `announcer` runs in the background. For each problem that its `schedule` says is due:
1. `news`, `changes` and `overtakes` compare the boards with each subscription's bookmark of what it was last told;
2. `announcements` and `digests` word the difference;
3. `outbox` stores those messages and moves the bookmarks, in one transaction;
4. `delivery` sends what is stored, through a courier that alone knows Discord.
"""
