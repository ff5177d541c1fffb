// SPDX-License-Identifier: GPL-2.0-only
#define VISITOR_INIT b_init
#define VISITOR_CORE b_core
#define VISITOR_EXIT b_exit
#include "visitor.h"
