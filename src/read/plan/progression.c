#include "read/plan/progression.h"

#include <math.h>

#include "base/memory.h"
#include "base/text.h"

/* Fewer numbers may go in steps by chance. */
enum { FEWEST_RUNNING = 8, FEWEST_SPACED = 5 };

/* Bins are printed rounded. */
static const double STEP_TOLERANCE = 0.02;

void progression_add(Progression *progression, double value) {
    double step = value - progression->last;
    if (progression->count == 0) {
        progression->least = progression->most = value;
    } else {
        progression->first_step = progression->count == 1 ? step : progression->first_step;
        progression->rises += step > 0;
        progression->falls += step < 0;
        progression->unit_steps += fabs(step) == 1;
        progression->even_steps +=
            fabs(step - progression->first_step) <= STEP_TOLERANCE * fabs(step);
    }
    progression->count++;
    progression->fractions += value != floor(value);
    progression->last = value;
    progression->least = value < progression->least ? value : progression->least;
    progression->most = value > progression->most ? value : progression->most;
    progression->sum += value;
    progression->squares += value * value;
}

bool progression_ends_in(const Progression *progression, Span statistic, double slack) {
    double last = progression->last;
    double n = (double)progression->count - 1;
    double sum = progression->sum - last;
    double scatter = progression->squares - last * last - sum * sum / n;
    const struct {
        const char *words;
        double value;
    } STATISTICS[] = {{"n", n},
                      {"total sum", sum},
                      {"mean average avg", sum / n},
                      {"min", progression->least},
                      {"max", progression->most},
                      {"var", scatter / (n - 1)},
                      {"sd", sqrt(scatter / (n - 1))},
                      {"sd", sqrt(scatter / n)},
                      {"se sem", sqrt(scatter / (n - 1) / n)}};
    for (size_t i = 0; i < LENGTH(STATISTICS) && n >= FEWEST_SPACED; i++)
        if (text_is_any(statistic, STATISTICS[i].words) &&
            fabs(last - STATISTICS[i].value) <= slack)
            return true;
    return false;
}

bool progression_is_monotone(const Progression *progression) {
    return progression->rises + 1 == progression->count ||
           progression->falls + 1 == progression->count;
}

/* n consecutive numbers have a range of n - 1, and a variance of (n^2 - 1) / 12 about its middle.
 */
static bool is_shuffled_range(const Progression *progression) {
    double n = (double)progression->count;
    double middle = (progression->least + progression->most) / 2;
    return progression->most - progression->least == n - 1 && progression->sum == n * middle &&
           progression->squares - n * middle * middle == n * (n * n - 1) / 12;
}

bool progression_is_running(const Progression *progression) {
    return progression->count >= FEWEST_RUNNING && progression->fractions == 0 &&
           (progression_is_evenly_spaced(progression) ||
            (progression_is_monotone(progression) &&
             2 * progression->unit_steps >= progression->count) ||
            is_shuffled_range(progression));
}

bool progression_is_evenly_spaced(const Progression *progression) {
    return progression->count >= FEWEST_SPACED && progression_is_monotone(progression) &&
           4 * progression->even_steps >= 3 * progression->count;
}
