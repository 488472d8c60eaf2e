// A model of how lib/coro's harts wake, time out, cancel, move and lend priority to each other's
// tasks. Spin tries every order of every choice of STEPS calls by three tasks on two harts.
// The names follow the C code's. No task may run on two harts. At rest the lock must be free, no
// wake-up outstanding, each hart running its highest task, and each priority as inherited.
//
// The model is written from the code, and nothing checks that the two agree. It leaves out:
// - weak memory order, and any look at a field in the middle of another hart's locked section;
// - time itself, the order within a level, the pointers of the lists, and the urgent tasks' share;
// - no-preempt sections, injected calls, device handlers, and the start and end of a task;
// - semaphores, channels and queues, which wait and wake by the same steps as the modelled calls;
// - which task coro_balance() picks; the move itself is an attach.
//
// Define PAUSES for tasks that pause and resume, or MUTEXES for tasks that lock two mutexes.
// Define one of the FAULT_ names to plant a fault that the search must find.

#define HARTS 2
#define TASKS 3
#define NONE 3 /* no task, no hart or no mutex */
#define EACH_TASK(t) for (t : 0 .. TASKS - 1)

mtype = { READY, PAUSED, LOCKING };

typedef Task {
    mtype state = READY;
    byte home;             // a hart, or NONE if detached; with `level`, that names a ring
    byte ring, linked_at;  // the hart where it is linked, or NONE, and at what level
    byte posted = NONE;    // the hart that has an errand for it
    byte timed = NONE;     // the hart among whose sleepers it is
    byte wanted = NONE;    // the mutex that it waits for
    byte own_level, level; // its own priority, and that with what it inherits
    bool resumed, cancelled;
    bool on_cpu // its registers are in a hart, and not in its record
};

Task task[TASKS];
byte holder[2] = NONE;
byte current[HARTS] = NONE;
bool signalled[HARTS];
bool locked;
byte steps = STEPS;

// Scratch for the indivisible steps.
hidden byte i, j, k, owner, due, best;

#define AT_HOME(t) (task[t].ring == task[t].home && task[t].linked_at == task[t].level)
#define HAS_ERRANDS(h) (task[0].posted == h || task[1].posted == h || task[2].posted == h)
#define RUNNING_IS_LINKED (self != NONE && task[self].ring == here)
#define self current[here]

// ---- rings.c ----

inline post_errand(h, t) {
    to_signal[h] = to_signal[h] || !HAS_ERRANDS(h);
    task[t].posted = h
}

inline settle(t) {
    if
#ifdef FAULT_ERRAND_IGNORED
    :: task[t].state == READY ->
#else
    :: task[t].state == READY && task[t].posted == NONE ->
#endif
        if
        :: task[t].ring == here && t != self && !AT_HOME(t) -> task[t].ring = NONE
        :: else
        fi;
        owner = (task[t].ring != NONE -> task[t].ring : task[t].home);
        if
        :: owner == here && task[t].ring == NONE ->
            assert(task[t].posted == NONE || task[t].posted == here);
            task[t].ring = here;
            task[t].linked_at = task[t].level;
            to_signal[here] = to_signal[here] ||
                (RUNNING_IS_LINKED && task[t].level > task[self].linked_at)
        :: owner == NONE || (task[t].ring == here && t != self)
        :: else -> post_errand(owner, t)
        fi
    :: else
    fi
}

inline run_errands() {
    EACH_TASK(i) {
        if
        :: task[i].posted == here ->
            task[i].posted = NONE;
            if
            :: i != self -> settle(i)
            :: else
            fi
        :: else
        fi
    }
}

inline leave_ring(t) {
    task[t].ring = NONE;
    task[t].linked_at = 0
}

// ---- priority.c ----

inline find_due_priority(t) {
    due = task[t].own_level;
    EACH_TASK(k) {
        if
        :: task[k].state == LOCKING && holder[task[k].wanted] == t && task[k].level > due ->
            due = task[k].level
        :: else
        fi
    }
}

inline update_priority(start) {
    j = start;
    do
    :: j == NONE -> break
    :: else ->
        find_due_priority(j);
        if
        :: due == task[j].level -> break
        :: else
        fi;
        task[j].level = due;
        settle(j);
#ifdef FAULT_CHAIN_CUT
        j = NONE
#else
        j = (task[j].state == LOCKING -> holder[task[j].wanted] : NONE)
#endif
    od;
    skip
}

// ---- wait.c ----

inline unblock(t) {
    assert(task[t].state != READY && task[t].ring == NONE);
    task[t].state = READY;
    task[t].timed = NONE;
    task[t].wanted = NONE;
    settle(t)
}

inline abort_wait(t) {
    best = (task[t].state == LOCKING -> holder[task[t].wanted] : NONE);
    unblock(t);
#ifndef FAULT_PRIORITY_KEPT
    update_priority(best)
#endif
}

// `with_deadline` has been chosen by the caller.
inline block(kind, which) {
    if
    :: kind == PAUSED && task[self].resumed -> task[self].resumed = false
    :: !(kind == PAUSED && task[self].resumed) && task[self].cancelled ->
        task[self].cancelled = false
    :: else ->
        task[self].state = kind;
        task[self].wanted = which;
        task[self].timed = (with_deadline -> here : NONE);
        leave_ring(self);
        best = (kind == LOCKING -> holder[task[self].wanted] : NONE);
        update_priority(best);
        switching = true
    fi
}

inline resume(t) {
    if
    :: task[t].state == PAUSED ->
        unblock(t);
        switching = to_signal[here] && task[t].ring == here && task[t].level > 0;
        to_signal[here] = to_signal[here] && !switching
    :: else -> task[t].resumed = true
    fi
}

inline cancel(t) {
    if
    :: task[t].state != READY -> abort_wait(t)
    :: else -> task[t].cancelled = true
    fi
}

// ---- sync.c ----

inline lock_or_unlock(mutex) {
    if
    :: holder[mutex] == NONE -> holder[mutex] = self
    :: holder[mutex] == self ->
        best = NONE;
        EACH_TASK(i) {
            if
            :: task[i].wanted == mutex && (best == NONE || task[i].level > task[best].level) ->
                best = i
            :: else
            fi
        }
        holder[mutex] = best;
        if
        :: best != NONE -> unblock(best); update_priority(self); update_priority(best)
        :: else
        fi
    :: else -> block(LOCKING, mutex)
    fi
}

// ---- scheduler.c and preempt.c ----

// Any of the highest that are linked here, since the model keeps no order within a ring.
#define BELOW(t, u) (task[u].ring == here && task[t].linked_at < task[u].linked_at)
#define HIGHEST(t) (task[t].ring == here && !BELOW(t, 0) && !BELOW(t, 1) && !BELOW(t, 2))

inline choose() {
    if
    :: HIGHEST(0) -> next = 0
    :: HIGHEST(1) -> next = 1
    :: HIGHEST(2) -> next = 2
    :: else -> next = NONE
    fi
}

inline save_registers() {
    if
    :: self != NONE -> task[self].on_cpu = false
    :: else
    fi
}

inline load_registers() {
    self = next;
    next = 0;
    if
    :: self != NONE ->
        assert(!task[self].on_cpu); // no task runs on two harts
        assert(task[self].state == READY);
        task[self].on_cpu = true
    :: else
    fi
}

// `target` is a sleeper whose time has come, or NONE.
inline wake_and_run_errands() {
    if
    :: target != NONE && task[target].timed == here -> abort_wait(target)
    :: else
    fi;
    run_errands();
    to_signal[here] = false
}

inline reschedule() {
    if
    :: self != NONE && !AT_HOME(self) -> leave_ring(self); settle(self)
    :: else
    fi;
    to_signal[here] = false;
    switching = true
}

inline send_signals() {
    d_step {
        for (i : 0 .. HARTS - 1) {
            signalled[i] = signalled[i] || to_signal[i];
            to_signal[i] = false
        }
        skip
    }
}

inline pick(variable, count) {
    if
    :: variable = 0
    :: variable = 1
    :: count > 2 -> variable = 2
    fi
}

// A locked section is one step. What follows it is not: the other hart may act between the saving
// of the registers, the dropping of the lock and the sending of signals.
proctype hart(byte here) {
    bool to_signal[HARTS], switching, with_deadline, clearing;
    byte next, target;
end:
    do
    ::  if
        // An interrupt, which may come any time after its cause.
        ::  atomic {
                if
                :: signalled[here] -> target = NONE
                :: task[0].timed == here -> target = 0
                :: task[1].timed == here -> target = 1
                :: task[2].timed == here -> target = 2
                fi;
#ifdef FAULT_LATE_CLEAR
                clearing = true
#else
                signalled[here] = false
#endif
            };
            atomic { !locked -> d_step { wake_and_run_errands(); target = 0 } };
            send_signals();
            atomic { !locked -> locked = true; d_step { reschedule() } }

        // A call by the running task.
        ::  atomic {
                self != NONE && steps > 0 && !locked -> locked = true; steps--;
                if
                :: pick(target, TASKS); d_step { cancel(target) }
                :: pick(target, TASKS); pick(next, HARTS + 1); // attach or detach
                   d_step { task[target].home = (next == HARTS -> NONE : next); settle(target) }
#ifdef MUTEXES
                :: pick(target, 2); pick(with_deadline, 2); d_step { lock_or_unlock(target) }
#else
                :: pick(with_deadline, 2); d_step { block(PAUSED, NONE) }
                :: pick(target, TASKS); d_step { resume(target) }
#endif
                fi;
                target = 0; next = 0; with_deadline = false
            }
        fi;

        if
        ::  atomic { switching -> switching = false; choose() };
#ifdef FAULT_EARLY_UNLOCK
            locked = false;
            d_step { save_registers(); load_registers() }
#else
            d_step { save_registers(); load_registers() };
            locked = false
#endif
        ::  atomic { !switching -> locked = false }
        fi;
#ifdef FAULT_LATE_CLEAR
        d_step { signalled[here] = signalled[here] && !clearing; clearing = false };
#endif
        send_signals()

    // A yield or a plain tick, which takes no lock and sees only the running task's own ring.
    ::  atomic {
#define PEER(t) (self != NONE && t != self && task[t].ring == here && \
                 task[t].linked_at == task[self].linked_at)
            if
            :: PEER(0) && steps > 0 -> next = 0
            :: PEER(1) && steps > 0 -> next = 1
            :: PEER(2) && steps > 0 -> next = 2
            fi;
            d_step { save_registers(); load_registers() }
        }
    od
}

// Once nothing more can happen, no wake-up may be outstanding and no priority wrong.
inline check_at_rest(t) {
    assert(task[t].posted == NONE);
    assert(!(task[t].state == PAUSED && task[t].resumed));
    assert(task[t].state != LOCKING || holder[task[t].wanted] != NONE);
    assert(task[t].state != LOCKING || holder[task[t].wanted] != t);
    if
    :: task[t].state == READY && task[t].home != NONE ->
        assert(AT_HOME(t) && current[task[t].home] != NONE);
        assert(task[current[task[t].home]].level >= task[t].level)
    :: else -> assert(task[t].ring == NONE && !task[t].on_cpu)
    fi;
    find_due_priority(t);
    assert(task[t].level == due)
}

init {
    atomic {
        d_step {
            EACH_TASK(i) {
#ifdef MUTEXES
                task[i].own_level = i;
#else
                task[i].own_level = i / 2;
#endif
                task[i].level = task[i].own_level;
                task[i].linked_at = task[i].level;
                task[i].home = (i == 2);
                task[i].ring = task[i].home
            }
            current[0] = 1; task[1].on_cpu = true;
            current[1] = 2; task[2].on_cpu = true
        };
        run hart(0);
        run hart(1)
    };
    timeout;
    d_step {
        assert(!locked); // or a hart would spin on it for ever
        EACH_TASK(i) { check_at_rest(i) }
        skip
    }
}
