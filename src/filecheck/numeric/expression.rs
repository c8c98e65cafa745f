//! Arithmetic on integers of any size.

use bstr::ByteSlice;
use num_bigint::BigInt;

use crate::filecheck::limits::{Abort, NUMBER_SIZE};
use crate::filecheck::variables::{Values, VariableId, Variables};

#[derive(Clone, Copy, Debug)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Max,
    Min,
}

#[derive(Debug)]
pub enum Term {
    Number(BigInt),
    Variable(VariableId),
    Apply(Operator),
}

/// Terms in postfix order, so that a long sum needs no deep recursion.
#[derive(Debug, Default)]
pub struct Expression(pub(super) Vec<Term>);

/// Why a substitution has no value.
#[derive(Clone, Copy, Debug)]
pub enum EvalError {
    Undefined(VariableId),
    DivisionByZero,
    Negative,
    Aborted(Abort),
}

impl Expression {
    pub fn variables(&self) -> impl Iterator<Item = VariableId> {
        self.0.iter().filter_map(|term| match term {
            Term::Variable(id) => Some(*id),
            _ => None,
        })
    }

    pub fn evaluate(&self, values: &Values) -> Result<BigInt, EvalError> {
        let mut stack: Vec<BigInt> = Vec::new();
        for term in &self.0 {
            let value = match term {
                Term::Number(number) => number.clone(),
                &Term::Variable(id) => values.number(id).ok_or(EvalError::Undefined(id))?.clone(),
                Term::Apply(operator) => {
                    let right = stack.pop().unwrap_or_default();
                    operator.apply(stack.pop().unwrap_or_default(), right)?
                }
            };
            stack.push(value);
        }
        Ok(stack.pop().unwrap_or_default())
    }
}

impl Operator {
    fn apply(self, left: BigInt, right: BigInt) -> Result<BigInt, EvalError> {
        let result = match self {
            Operator::Add => left + right,
            Operator::Subtract => left - right,
            Operator::Multiply => left * right,
            Operator::Divide => left.checked_div(&right).ok_or(EvalError::DivisionByZero)?,
            Operator::Max => left.max(right),
            Operator::Min => left.min(right),
        };
        let hex_digits = usize::try_from(result.bits() / 4).unwrap_or(usize::MAX);
        NUMBER_SIZE.check(hex_digits).map_err(EvalError::Aborted)?;
        Ok(result)
    }
}

impl EvalError {
    pub fn describe(self, variables: &Variables) -> String {
        match self {
            Self::Undefined(id) => format!("`{}` has no value", variables.name(id).as_bstr()),
            Self::DivisionByZero => "an expression divides by zero".into(),
            Self::Negative => "an expression is negative, which only `%d` can match".into(),
            Self::Aborted(abort) => abort.to_string(),
        }
    }
}
