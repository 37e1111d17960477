/* The reference of the activation operator, from snn/activation.h. */
#include "harness/activation.h"

#include <math.h>

static double clamp(double x, double low, double high) {
    return fmin(fmax(x, low), high);
}

/* The limit of x times a factor that vanishes is 0, also where x is infinite. */
static double gated(double x, double factor) {
    return factor == 0 ? 0 : x * factor;
}

double activate(const snn_activation *function, double x) {
    const double alpha = function->alpha, beta = function->beta;
    if (isnan(x))
        return x;
    switch (function->kind) {
    case SNN_ACTIVATION_NONE:
        return x;
    case SNN_ACTIVATION_RELU:
        return fmax(x, 0);
    case SNN_ACTIVATION_CLIP:
        return clamp(x, alpha, beta);
    case SNN_ACTIVATION_LEAKY_RELU:
        return x < 0 ? gated(x, alpha) : x;
    case SNN_ACTIVATION_TANH:
        return tanh(x);
    case SNN_ACTIVATION_SIGMOID:
        return 1 / (1 + exp(-x));
    case SNN_ACTIVATION_HARD_SIGMOID:
        return clamp(alpha * x + beta, 0, 1);
    case SNN_ACTIVATION_HARD_SWISH:
        return gated(x, clamp(x / 6 + 0.5, 0, 1));
    case SNN_ACTIVATION_SILU:
        return gated(x, 1 / (1 + exp(-x)));
    case SNN_ACTIVATION_GELU:
        return gated(x, (1 + erf(x / sqrt(2))) / 2);
    case SNN_ACTIVATION_GELU_TANH:
        return gated(x, (1 + tanh(sqrt(2 / M_PI) * (x + 0.044715 * x * x * x))) / 2);
    case SNN_ACTIVATION_ELU:
        return x < 0 ? alpha * expm1(x) : x;
    case SNN_ACTIVATION_SOFTPLUS:
        return fmax(x, 0) + log1p(exp(-fabs(x)));
    case SNN_ACTIVATION_EXP:
        return exp(x);
    case SNN_ACTIVATION_LOG:
        return log(x);
    case SNN_ACTIVATION_SQRT:
        return sqrt(x);
    case SNN_ACTIVATION_FLOOR:
        return floor(x);
    case SNN_ACTIVATION_NEG:
        return -x;
    case SNN_ACTIVATION_ABS:
        return fabs(x);
    case SNN_ACTIVATION_ERF:
        return erf(x);
    case SNN_ACTIVATION_SIN:
        return sin(x);
    case SNN_ACTIVATION_COS:
        return cos(x);
    case SNN_ACTIVATION_TAN:
        return tan(x);
    case SNN_ACTIVATION_ASIN:
        return asin(x);
    case SNN_ACTIVATION_ACOS:
        return acos(x);
    case SNN_ACTIVATION_ATAN:
        return atan(x);
    case SNN_ACTIVATION_SINH:
        return sinh(x);
    case SNN_ACTIVATION_COSH:
        return cosh(x);
    case SNN_ACTIVATION_ASINH:
        return asinh(x);
    case SNN_ACTIVATION_ACOSH:
        return acosh(x);
    case SNN_ACTIVATION_ATANH:
        return atanh(x);
    case SNN_ACTIVATION_CEIL:
        return ceil(x);
    case SNN_ACTIVATION_ROUND:
        return rint(x);
    case SNN_ACTIVATION_SIGN:
        return (x > 0) - (x < 0);
    default:
        FAIL("activation %d has no reference", (int)function->kind);
    }
}

snn_activation usual_activation(snn_activation_kind kind) {
    if (kind == SNN_ACTIVATION_CLIP)
        return (snn_activation){.kind = kind, .alpha = 0, .beta = 6};
    return (snn_activation){.kind = kind, .alpha = 0.2, .beta = 0.5};
}

void describe_activation(const snn_activation *function, FILE *to) {
    fprintf(to, "%s (alpha %g, beta %g)", snn_activation_name(function->kind), function->alpha, function->beta);
}

static snn_status create(snn_device *device, const test_case *c, snn_op **op) {
    return snn_activation_create(device, &c->params.activation, op);
}

static snn_status infer(const test_case *c, snn_tensor *output) {
    return snn_activation_infer(&c->params.activation, output);
}

static snn_tensor dense_output(const test_case *c) {
    return dense_like(c->params.activation.input);
}

static void compute(const test_case *c, const case_data *data, reference *results) {
    reference *result = &results[SNN_ARG_OUTPUT];
    const snn_activation_params *params = &c->params.activation;
    const int64_t count = element_count(&params->input);
    double squares = 0;
    for (int64_t i = 0; i < count; i++) {
        const double x = data->values[SNN_ARG_INPUT][i];
        result->values[i] = activate(&params->activation, x);
        squares += fmin(x * x, 1);
    }
    result->scale = sqrt(squares / (double)count);
    result->worst_factor = 1;
}

static void describe(const test_case *c, FILE *to) {
    describe_activation(&c->params.activation.activation, to);
}

const operator_type activation_type = {
    .name = "activation",
    .fields = {[SNN_ARG_INPUT] = FIELD(params.activation.input), [SNN_ARG_OUTPUT] = FIELD(params.activation.output)},
    .options_field = FIELD(params.activation.options),
    .create = create,
    .infer = infer,
    .output = dense_output,
    .compute = compute,
    .describe = describe,
};

test_case activation_case(snn_tensor input, snn_activation function) {
    test_case c = {.type = &activation_type, .params.activation = SNN_ACTIVATION_PARAMS_INIT, .seed = settings.seed};
    c.params.activation.input = input;
    c.params.activation.activation = function;
    return c;
}
