/* Per-edge work only: glitch filter, beam intervals, quadrature and lost-edge counts.
 * Decisions are made in Python on the few changes that come out. See _kernel.pyi. */
#define Py_LIMITED_API 0x030B0000
#include <Python.h>
#include <stdint.h>
#include <string.h>

#define LINES 256
#define AXES 24
#define LONG_AGO (-(INT64_C(1) << 62))
/* This many glitches with no steady level between them mean that a beam is blind. */
#define NOISY_BURST 100

enum { RISING = 1, FALLING, READ_HIGH, READ_LOW, GAP };      /* a record's id */
enum { CLEAR, BLOCKED, BLOCKED_AT_START, LOST, NOISY };      /* a change's kind */
enum { UNUSED, BEAM, QUADRATURE };

/* The head of Linux's 48-byte gpio_v2_line_event. */
#define RECORD_SIZE 48
typedef struct {
    int64_t t_ns;
    uint32_t id, offset, seqno, line_seqno;
} Record;

typedef struct {
    int64_t count, moved_ns;
    uint32_t mover; /* the line that changed last */
} Axis;

typedef struct {
    uint32_t seqno;
    /* The id of an ordinary next edge on a quadrature line; otherwise 0, which no record has. */
    uint8_t awaited;
    uint8_t role, known, level, axis, partner, is_b;
} Line;

typedef struct {
    int64_t edge_ns;   /* the last raw edge */
    int64_t since_ns;  /* the last change that passed the filter */
    int64_t credit_ns; /* time spent at the new level while this edge was still bouncing */
    int64_t goaler_ns;
    uint32_t goaler_axes, burst;
    uint8_t steady, blocked_level;
} Beam;

typedef struct {
    uint64_t lost, repeats, glitches;
} Tally;

typedef struct {
    PyObject_HEAD
    int64_t glitch_ns;
    int axis_count, beam_count;
    Line lines[LINES];
    Axis axes[AXES];
    Beam beams[LINES];
    Tally tallies[LINES];
    uint8_t beam_offsets[LINES];
} Kernel;

static int emit(Kernel *k, PyObject *out, int64_t t_ns, uint32_t offset, int kind, int64_t held_ns)
{
    PyObject *change = Py_BuildValue("(LIiLL)", (long long)t_ns, offset, kind, (long long)held_ns,
                                     (long long)k->beams[offset].goaler_ns);
    int failed = change == NULL || PyList_Append(out, change) < 0;
    Py_XDECREF(change);
    return failed ? -1 : 0;
}

/* Accept a beam's raw level once it has lasted the glitch time. */
static int settle(Kernel *k, PyObject *out, uint32_t offset, int64_t now_ns)
{
    Line *line = &k->lines[offset];
    Beam *beam = &k->beams[offset];
    if (!line->known || now_ns - beam->edge_ns < k->glitch_ns)
        return 0;
    /* Noise at the threshold is even-handed, so the true crossing lies inside the bounce. */
    int64_t t_ns = beam->edge_ns - Py_MIN(beam->credit_ns, k->glitch_ns);
    beam->credit_ns = 0;
    beam->burst = 0;
    if (line->level == beam->steady)
        return 0;
    int64_t held_ns = t_ns - beam->since_ns;
    beam->steady = line->level;
    beam->since_ns = t_ns;
    return emit(k, out, t_ns, offset, line->level == beam->blocked_level, held_ns);
}

static int beam_edge(Kernel *k, PyObject *out, uint32_t offset, int64_t t_ns)
{
    Line *line = &k->lines[offset];
    Beam *beam = &k->beams[offset];
    t_ns = Py_MAX(t_ns, beam->edge_ns);
    if (settle(k, out, offset, t_ns) < 0)
        return -1;
    if (line->level != beam->steady) {
        beam->credit_ns += t_ns - beam->edge_ns;
        k->tallies[offset].glitches++;
        if (++beam->burst % NOISY_BURST == 0 && emit(k, out, t_ns, offset, NOISY, 0) < 0)
            return -1;
    }
    line->level ^= 1;
    beam->edge_ns = t_ns;
    for (int axis = 0; beam->goaler_axes >> axis; axis++)
        if (beam->goaler_axes >> axis & 1)
            beam->goaler_ns = Py_MAX(beam->goaler_ns, k->axes[axis].moved_ns);
    return 0;
}

/* (a, b) going 00, 10, 11, 01 counts up. `line` still holds its level from before the edge. */
static inline int step(const Kernel *k, const Line *line)
{
    return 1 - 2 * (line->level ^ k->lines[line->partner].level ^ line->is_b);
}

static inline void flip(Line *line)
{
    line->level ^= 1;
    line->awaited = RISING + line->level;
}

static int quadrature_edge(Kernel *k, PyObject *out, uint32_t offset, int64_t t_ns)
{
    Line *line = &k->lines[offset];
    Axis *axis = &k->axes[line->axis];
    /* Both lines changed on one stamp: two steps, but either way. Take the first one back. */
    int skipped = t_ns == axis->moved_ns && axis->mover == line->partner;
    axis->count += skipped ? -step(k, line) : step(k, line);
    axis->moved_ns = t_ns;
    axis->mover = skipped ? LINES : offset;
    flip(line);
    if (!skipped)
        return 0;
    k->tallies[offset].lost += 2;
    return emit(k, out, t_ns, offset, LOST, 0);
}

static int first_level(Kernel *k, PyObject *out, uint32_t offset, int64_t t_ns, int level)
{
    Line *line = &k->lines[offset];
    Beam *beam = &k->beams[offset];
    line->known = 1;
    line->level = level;
    if (line->role == QUADRATURE) {
        line->awaited = RISING + level;
        /* Edges of the partner so far were counted as if this line were low. */
        if (level)
            k->axes[line->axis].count *= -1;
        return 0;
    }
    beam->steady = level;
    beam->edge_ns = beam->since_ns = t_ns;
    return level == beam->blocked_level ? emit(k, out, t_ns, offset, BLOCKED_AT_START, 0) : 0;
}

/* Everything but an ordinary quadrature edge. */
static int unusual(Kernel *k, PyObject *out, Record r)
{
    Line *line = &k->lines[r.offset];
    Tally *tally = &k->tallies[r.offset];
    if (line->role == UNUSED || r.id < RISING || r.id > GAP || r.t_ns < 0 || r.t_ns > -LONG_AGO)
        return 0;
    if (r.id == GAP)
        return emit(k, out, r.t_ns, r.offset, LOST, 0);
    if (r.id <= FALLING) {
        int32_t missing = r.line_seqno ? (int32_t)(r.line_seqno - line->seqno - 1) : 0;
        line->seqno = r.line_seqno;
        if (missing > 0) {
            tally->lost += missing;
            if (emit(k, out, r.t_ns, r.offset, LOST, 0) < 0)
                return -1;
        }
    }
    int level = r.id & 1;
    if (!line->known)
        return first_level(k, out, r.offset, r.t_ns, level);
    if (level == line->level) {
        tally->repeats += r.id <= FALLING;
        return 0;
    }
    return (line->role == BEAM ? beam_edge : quadrature_edge)(k, out, r.offset, r.t_ns);
}

static int run(Kernel *k, PyObject *out, const char *next, const char *end, int64_t until_ns)
{
    for (; next < end; next += RECORD_SIZE) {
        Record r;
        memcpy(&r, next, sizeof r);
        if (r.offset >= LINES)
            continue;
        Line *line = &k->lines[r.offset];
        Axis *axis = &k->axes[line->axis];
        if (r.id == line->awaited && r.id && r.t_ns > axis->moved_ns &&
            (r.line_seqno == line->seqno + 1 || r.line_seqno == 0)) {
            axis->count += step(k, line);
            axis->moved_ns = r.t_ns;
            axis->mover = r.offset;
            line->seqno = r.line_seqno;
            flip(line);
        } else if (unusual(k, out, r) < 0) {
            return -1;
        }
    }
    for (int beam = 0; beam < k->beam_count; beam++)
        if (settle(k, out, k->beam_offsets[beam], until_ns) < 0)
            return -1;
    return 0;
}

static PyObject *feed(PyObject *self, PyObject *args)
{
    Py_buffer records;
    long long until_ns;
    if (!PyArg_ParseTuple(args, "y*L", &records, &until_ns))
        return NULL;
    PyObject *out = records.len % RECORD_SIZE
                        ? PyErr_Format(PyExc_ValueError, "records are %d bytes each", RECORD_SIZE)
                        : PyList_New(0);
    const char *first = records.buf;
    if (out && run((Kernel *)self, out, first, first + records.len, Py_MAX(until_ns, 0)) < 0)
        Py_CLEAR(out);
    PyBuffer_Release(&records);
    return out;
}

static int claim(Kernel *k, uint8_t offset, int role)
{
    if (k->lines[offset].role != UNUSED) {
        PyErr_Format(PyExc_ValueError, "line %d is in use", offset);
        return -1;
    }
    k->lines[offset].role = role;
    k->beams[offset].goaler_ns = LONG_AGO;
    return 0;
}

static PyObject *add_axis(PyObject *self, PyObject *args)
{
    Kernel *k = (Kernel *)self;
    unsigned char a, b;
    if (!PyArg_ParseTuple(args, "bb", &a, &b))
        return NULL;
    if (k->axis_count == AXES)
        return PyErr_Format(PyExc_ValueError, "at most %d axes", AXES);
    if (claim(k, a, QUADRATURE) < 0 || claim(k, b, QUADRATURE) < 0)
        return NULL;
    k->lines[a].axis = k->lines[b].axis = k->axis_count;
    k->lines[a].partner = b;
    k->lines[b].partner = a;
    k->lines[b].is_b = 1;
    k->axes[k->axis_count].moved_ns = LONG_AGO;
    return PyLong_FromLong(k->axis_count++);
}

static PyObject *add_beam(PyObject *self, PyObject *args)
{
    Kernel *k = (Kernel *)self;
    unsigned char offset;
    int blocked_level;
    unsigned int goaler_axes;
    if (!PyArg_ParseTuple(args, "bpI", &offset, &blocked_level, &goaler_axes) ||
        claim(k, offset, BEAM) < 0)
        return NULL;
    k->beams[offset].blocked_level = blocked_level;
    k->beams[offset].goaler_axes = goaler_axes & ((1u << k->axis_count) - 1);
    k->beam_offsets[k->beam_count++] = offset;
    return Py_BuildValue("");
}

static PyObject *count(PyObject *self, PyObject *args)
{
    Kernel *k = (Kernel *)self;
    unsigned char axis;
    if (!PyArg_ParseTuple(args, "b", &axis))
        return NULL;
    if (axis >= k->axis_count)
        return PyErr_Format(PyExc_IndexError, "no axis %d", axis);
    return PyLong_FromLongLong(k->axes[axis].count);
}

static PyObject *tally(PyObject *self, PyObject *args)
{
    unsigned char offset;
    if (!PyArg_ParseTuple(args, "b", &offset))
        return NULL;
    Tally *t = &((Kernel *)self)->tallies[offset];
    return Py_BuildValue("(KKK)", (unsigned long long)t->lost, (unsigned long long)t->repeats,
                         (unsigned long long)t->glitches);
}

static int init(PyObject *self, PyObject *args, PyObject *Py_UNUSED(keywords))
{
    int glitch_ns;
    if (!PyArg_ParseTuple(args, "i", &glitch_ns))
        return -1;
    ((Kernel *)self)->glitch_ns = glitch_ns;
    return 0;
}

static PyMethodDef methods[] = {
    {"add_axis", add_axis, METH_VARARGS, NULL},
    {"add_beam", add_beam, METH_VARARGS, NULL},
    {"feed", feed, METH_VARARGS, NULL},
    {"count", count, METH_VARARGS, NULL},
    {"tally", tally, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};
static PyType_Slot slots[] = {{Py_tp_init, init}, {Py_tp_methods, methods}, {0, NULL}};
static PyType_Spec spec = {"rinkside_edge._kernel.Kernel", sizeof(Kernel), 0, Py_TPFLAGS_DEFAULT, slots};
static PyModuleDef definition = {.m_base = PyModuleDef_HEAD_INIT, .m_name = "_kernel", .m_size = -1};

PyMODINIT_FUNC PyInit__kernel(void)
{
    PyObject *module = PyModule_Create(&definition);
    PyObject *type = module ? PyType_FromSpec(&spec) : NULL;
    if (type == NULL || PyModule_AddObjectRef(module, "Kernel", type) < 0 ||
        PyModule_AddIntMacro(module, CLEAR) < 0 || PyModule_AddIntMacro(module, BLOCKED) < 0 ||
        PyModule_AddIntMacro(module, BLOCKED_AT_START) < 0 ||
        PyModule_AddIntMacro(module, LOST) < 0 || PyModule_AddIntMacro(module, NOISY) < 0)
        Py_CLEAR(module);
    Py_XDECREF(type);
    return module;
}
