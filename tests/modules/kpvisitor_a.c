// SPDX-License-Identifier: GPL-2.0-only
#define VISITOR_INIT a_init
#define VISITOR_CORE a_core
#define VISITOR_EXIT a_exit
#include "visitor.h"
