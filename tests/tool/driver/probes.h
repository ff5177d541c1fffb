/* SPDX-License-Identifier: GPL-2.0-only */
void probe_plain(void);
void probe_inlined(void);
void probe_init(void);
void probe_unlikely(void);
void probe_end(void);
