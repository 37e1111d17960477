/* What an FPGA may refuse. On any other target these do nothing, and give false. */
#ifndef SNN_TESTS_CARD_H
#define SNN_TESTS_CARD_H

#include "harness/case.h"

/* Whether `created`, from planning the case, is a refusal that the card has a right to. It is then counted. */
bool is_card_refusal(const test_case *c, snn_status created);

/* Plans the case with that algorithm, to ask the same. */
bool is_beyond_card(const test_case *c, snn_algorithm algorithm);

/* These say in turn what is being planned, which kernel the plan took, and that its output was right. */
void begin_card_case(const test_case *c, snn_algorithm algorithm);
void note_card_plan(const snn_op_info *info);
void pass_card_case(void);

#endif
