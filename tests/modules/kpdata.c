// SPDX-License-Identifier: GPL-2.0-only
#include <linux/module.h>

static const char table[] __used = "a module without any text";

MODULE_DESCRIPTION("Only data");
MODULE_LICENSE("GPL");
