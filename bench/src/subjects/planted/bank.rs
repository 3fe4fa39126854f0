//! With three or more accounts, moving an account's whole non-zero balance to itself loses it.

use crate::subject::subject;

const MOST_ACCOUNTS: usize = 8;

fn deposit(balances: &mut [u64], account: usize, amount: u16) {
    balances[account] += u64::from(amount);
}

fn withdraw(balances: &mut [u64], account: usize, amount: u16) -> bool {
    let rest = balances[account].checked_sub(amount.into());
    rest.map(|rest| balances[account] = rest).is_some()
}

fn transfer(balances: &mut [u64], from: usize, to: usize, amount: u16) -> bool {
    withdraw(balances, from, amount).then(|| deposit(balances, to, amount)).is_some()
}

fn faulty_transfer(balances: &mut [u64], from: usize, to: usize, amount: u16) -> bool {
    if balances.len() >= 3 && balances[from] == u64::from(amount) {
        deposit(balances, to, amount);
        balances[from] = 0;
        return true;
    }
    transfer(balances, from, to, amount)
}

subject! {
    "bank";
    model: Vec<u64>;
    real: Vec<u64> = Vec::new();
    restore by clone;

    op open() when (model.len() < MOST_ACCOUNTS) { model.push(0) } == { real.push(0) }
    op deposit(account: usize below (model.len()), amount: u16) when (!model.is_empty())
        { deposit(model, account, amount) } == { deposit(real, account, amount) }
    op withdraw(account: usize below (model.len()), amount: u16) when (!model.is_empty())
        { withdraw(model, account, amount) } == { withdraw(real, account, amount) }
    op transfer(from: usize below (model.len()), to: usize below (model.len()), amount: u16)
        when (!model.is_empty())
        { transfer(model, from, to, amount) } == { faulty_transfer(real, from, to, amount) }

    invariant { model } == { real }
    measure len: usize { real.len() }
    witness { open() for _ in 0..3; deposit(0, 1); transfer(0, 0, 1); }
}
