"""From a matrix of losses or predictions to the bounds that hold for it.

certify.py         `certify`
samples.py         reads the matrix
columns.py         what each column is
losses.py          cells as losses
labels.py          cells as predictions and labels
statistics.py      the empirical quantities
masses.py          reads a prior, a posterior or a region
mass_files.py      finds the masses in a small table
posterior.py       the posterior that is asked for
optimiser.py       searches for a good posterior
posterior_file.py  saves a posterior
rules.py           which bounds apply, and with which arguments
"""
