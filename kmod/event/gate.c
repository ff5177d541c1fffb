// SPDX-License-Identifier: GPL-2.0-only
#include <linux/export.h>
#include <linux/mutex.h>
#include <linux/rculist.h>
#include <kprof/scope.h>

#include "gate.h"

static DEFINE_MUTEX(gates_lock);
static LIST_HEAD(gates);

void kprof_gate_attach(struct kprof_gate *gate)
{
	if (!gate->in_use)
		return;
	gate->state = KPROF_GATE_CLOSED;
	mutex_lock(&gates_lock);
	list_add_rcu(&gate->link, &gates);
	mutex_unlock(&gates_lock);
}

void kprof_gate_detach(struct kprof_gate *gate)
{
	if (!gate->in_use)
		return;
	mutex_lock(&gates_lock);
	list_del_rcu(&gate->link);
	mutex_unlock(&gates_lock);
	synchronize_rcu();
}

static void set_gates(int state)
{
	struct kprof_gate *gate;

	rcu_read_lock();
	list_for_each_entry_rcu(gate, &gates, link)
		WRITE_ONCE(gate->state, state);
	rcu_read_unlock();
}

void __kprof_pause(void)
{
	set_gates(KPROF_GATE_CLOSED);
}
EXPORT_SYMBOL_GPL(__kprof_pause);

void __kprof_resume(bool caller_only)
{
	set_gates(caller_only ? current->pid ?: KPROF_GATE_CLOSED : KPROF_GATE_OPEN);
}
EXPORT_SYMBOL_GPL(__kprof_resume);

bool __kprof_enabled(void)
{
	struct kprof_gate *gate;
	bool enabled = false;

	rcu_read_lock();
	list_for_each_entry_rcu(gate, &gates, link)
		enabled |= kprof_gate_passes(gate, current);
	rcu_read_unlock();
	return enabled;
}
EXPORT_SYMBOL_GPL(__kprof_enabled);
