"""Decision trees and gradient boosting."""
